"""Real Chromium, a real server, and a hand that fills in inputs by clicks and keys."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import cli

NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "msedge"]
PLACES = [
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
]


@pytest.fixture(scope="session")
def browser():
    candidates = [os.environ.get("CHROMIUM", ""), *NAMES, *map(os.path.expandvars, PLACES)]
    if not (path := next(filter(None, map(shutil.which, candidates)), None)):
        pytest.skip("No Chromium was found. Install it, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a link in a browser profile of its own. A script's error or a blocked resource fails the test."""
    contexts, errors = [], []

    def open_page(link, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
        page.goto(link)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


class Server:
    def __init__(self, folder):
        command = [sys.executable, cli.__file__, "review", str(folder), "--no-browser"]
        # A test run in the background would pass on that it ignores Ctrl+C.
        earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        signal.signal(signal.SIGINT, earlier)
        self.link = re.search(r"http://\S+", self.process.stdout.readline() or self.process.stderr.read())[0]

    def stop(self):
        if sys.platform == "win32":
            pytest.skip("A test cannot press Ctrl+C on Windows.")
        self.process.send_signal(signal.SIGINT)
        assert self.process.communicate(timeout=60)[1] == ""
        assert self.process.returncode == 0


@pytest.fixture
def serve():
    servers = []
    yield lambda folder: servers.append(Server(folder)) or servers[-1]
    for server in servers:
        if server.process.poll() is None:
            server.process.terminate()
            server.process.communicate()


@pytest.fixture
def marker(visit):
    def sign_in(link, name="First marker"):
        page = visit(link)
        page.get_by_label("Your name").fill(name)
        page.keyboard.press("Enter")
        page.locator("#marker", has_text=name).wait_for()
        return page

    return sign_in


@pytest.fixture
def advanced(course):
    """Makes papers for the course's roster from one of the full example's exam files."""

    def generate(name):
        exam = Path(cli.__file__).parent / "examples" / "advanced-ml" / name
        roster = course.folder / "roster.csv"
        course.run("generate", exam, "--roster", roster, "--out", course.out, "--no-pdf", "--seed", 1)
        return course

    return generate


@pytest.fixture
def fill_in():
    """Gives the answers on a page, and returns the kinds of field that it met."""

    def fill(page, answers):
        kinds = set()
        for part, answer in answers.items():
            _fill(page, page.locator(f"[data-part='{part}'] > .field"), answer, kinds)
        return kinds

    return fill


def _fill(page, field, answer, kinds):
    kinds.add(kind := field.get_attribute("data-field"))
    if kind == "box":
        _type(page, field, [answer])
    elif kind == "grid":
        _type(page, field, _flat(answer))
    elif kind == "options":
        for value in answer if isinstance(answer, list) else [answer]:
            field.locator(f"input[value='{json.dumps(value)}']").click()
    elif kind == "picks":
        for index, value in enumerate(answer):
            field.locator(".pick").nth(index).locator(f"input[value='{json.dumps(value)}']").click()
    elif kind == "arrows":
        for node in (node for edge in answer for node in edge.split("->")):
            field.locator(f".graph button[value='{node}']").click()
    elif kind == "canvas":
        for name, points in answer.items():
            field.locator(f"input[value='{name}']").click()
            _draw(page, field, points)
    elif kind == "states":
        field.get_by_label("Add a state").focus()
        for _ in answer["pi"][1:]:
            page.keyboard.press("Enter")
        _type(page, field, [*answer["pi"], *_flat(answer["A"]), *_flat(answer["phi"])])
    else:
        for name, piece in answer.items():
            _fill(page, field.locator(f"> [data-member='{name}'] > .field"), piece, kinds)


def _flat(rows):
    return [entry for row in rows for entry in (row if isinstance(row, list) else [row])]


def _type(page, field, entries):
    field.locator("input, textarea").first.click()
    for entry in entries:
        page.keyboard.insert_text(str(entry)[:-1])
        page.keyboard.type(str(entry)[-1])
        page.keyboard.press("Tab")


def _draw(page, field, points):
    area = field.locator(".ruling")
    box = area.evaluate("area => (area.scrollIntoView({block: 'center'}), area.getBoundingClientRect().toJSON())")
    for index, (x, y) in enumerate(points):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"])
        if index == 0:
            page.mouse.down()
    page.mouse.up()
