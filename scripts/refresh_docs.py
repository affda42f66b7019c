"""Makes the parts of the docs that follow from the code: python scripts/refresh_docs.py"""

import json
import subprocess
import tempfile
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import msgspec
from PIL import Image, ImageOps

from generator.authoring.commands import describe_questions, preview
from generator.exam import Exam
from generator.generate import generate
from generator.library import Library
from generator.pool_file import Pool
from generator.roster import sample_roster

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PICTURED = ["svm-margin", "viterbi", "graphical-model"]
INTRO = """# The question bank

Each question has a worked solution, and those that calculate have named mistakes, follow-through and a test against an
independent oracle. `examsmith preview NAME` shows a few variants with their keys. Points are those that apply without a
rubric.
"""


def texts():
    """The text of each file that is made here, by its path."""
    schemas = {"exam.json": Exam, "pool.json": Pool}
    made = {DOCS / "schemas" / name: json.dumps(msgspec.json.schema(kind), indent=2) for name, kind in schemas.items()}
    return {path: f"{text}\n" for path, text in (made | {DOCS / "gallery.md": "\n".join(gallery())}).items()}


def gallery():
    yield INTRO
    yield from (f"![A paper and key of {name}](images/{name}.png)\n" for name in PICTURED)
    entries = Library().entries
    for topic, questions in groupby(describe_questions(DOCS), itemgetter("topic")):
        yield f"## {topic.replace('-', ' ').capitalize()}\n"
        yield "| Name | Parts | Points | What it asks |\n|---|---|---|---|"
        for q in questions:
            link = f"[{q['name']}](../{entries[q['name']].path.relative_to(ROOT).as_posix()})"
            options = "".join(f" Option: `{name}`." for name in q["options"])
            yield f"| {link} | {q['parts']} | {q['points']:g} | {q['summary']}{options} |"
        yield ""


def page_with(pdf, words, scratch):
    """The first page of a PDF that has these words, as an image."""
    text = subprocess.run(["pdftotext", pdf, "-"], capture_output=True, encoding="utf-8", check=True).stdout
    number = str(next(n for n, page in enumerate(text.split("\f"), 1) if words in page))
    subprocess.run(["pdftoppm", "-r", "80", "-gray", "-f", number, "-singlefile", pdf, scratch / "page"], check=True)
    with Image.open(scratch / "page.pgm") as image:
        return ImageOps.expand(image, 1, 160)


def side_by_side(left, right, name):
    both = Image.new("L", (2 * left.width + 12, left.height), 255)
    both.paste(left, (0, 0))
    both.paste(right, (left.width + 12, 0))
    both.quantize(16).save(DOCS / "images" / f"{name}.png", optimize=True)


def pictures(scratch):
    out = scratch / "exam"
    generate(ROOT / "examples/ml-basics/exam.toml", sample_roster(1, "sample"), out, seed="1")
    paper, key = (page_with(out / folder / "0001.pdf", "Question 1", scratch) for folder in ("handout", "keys"))
    side_by_side(paper, key, "paper-and-key")
    for name in PICTURED:
        preview(name, pdf := scratch / "preview.pdf", range(1, 2))
        side_by_side(page_with(pdf, "Question", scratch), page_with(pdf, "Answer key", scratch), name)


if __name__ == "__main__":
    for path, text in texts().items():
        path.write_text(text, encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        pictures(Path(folder))
