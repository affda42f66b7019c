"""What the feedback pages and the class report share: their templates and their frame."""

from functools import cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from generator.html import answer_html, blocks_html, page
from generator.html.assets import environment
from gradebook.result_files import SAMPLE_NOTICE
from gradebook.results import Gradebook
from graders.notation import listed
from graders.rounding import decimal_text

_TEMPLATES = Path(__file__).with_name("templates")


def _chance(chance: float) -> str:
    return "less than 1 in a billion" if chance < 1e-9 else f"1 in {float(f'{1 / chance:.2g}'):,.0f}"


def _counted(count: object, noun: str) -> str:
    return f"{count} {noun}{'s' * (str(count) != '1')}"


@cache
def _environment() -> Environment:
    own = environment().overlay(loader=FileSystemLoader(_TEMPLATES))
    own.filters = own.filters | {
        "answer": lambda answer, field: answer_html(field, answer),
        "blocks": blocks_html,
        "chance": _chance,
        "counted": _counted,
        "listed": listed,
        "percent": "{:.0%}".format,
        # As in grades.csv. With fewer decimals, 13.497 points would show as the 13.5 that pass.
        "points": partial(decimal_text, places=4),
        "rounded": decimal_text,
    }
    return own


@cache
def _style() -> str:
    return (_TEMPLATES / "results.css").read_text("utf-8")


def results_page(name: str, title: str, book: Gradebook, *, large_print: bool = False, **values: Any) -> str:
    body = _environment().get_template(name).render(book=book, sample=SAMPLE_NOTICE * book.sample, **values)
    return page(
        f"{'SAMPLE ' * book.sample}{book.title}: {title}", Markup(body), style=_style(), large_print=large_print
    )
