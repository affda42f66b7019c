"""Whole pages: each is one file that loads nothing else."""

import base64
import hashlib
from functools import lru_cache

from markupsafe import Markup

from generator.document import Copy, Cover, Paper
from generator.html.assets import static, template
from generator.html.inputs import INPUT_SCRIPTS, INPUT_STYLE, inputs_html


def page(title: str, body: Markup, *, style: str = "", script: str = "", large_print: bool = False) -> str:
    """`style` and `script` are the program's own, never a user's text. No other script can run in the page."""
    return template("page.html").render(
        title=title,
        body=body,
        style=Markup(static("page.css") + style),
        script=Markup(script),
        allowed_script=_allowed(script),
        large_print=large_print,
    )


@lru_cache(maxsize=8)
def _allowed(script: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}" if script else "none"


def answer_sheet(cover: Cover, copy: Copy, paper: Paper) -> str:
    """A student's paper with an input for every part. It is made from nothing that holds a key."""
    body = template("sheet.html").render(cover=cover, copy=copy, paper=paper, inputs=inputs_html)
    return page(
        f"{cover.title}: answer sheet of {copy.name or copy.id}",
        Markup(body),
        style=static(INPUT_STYLE, "sheet.css"),
        script=static(*INPUT_SCRIPTS, "sheet.js"),
        large_print=copy.large_print,
    )
