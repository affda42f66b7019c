"""The templates, stylesheets and scripts that pages are made from."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from generator.html.blocks import block_html
from generator.html.text import markup_html, prose_html

STATIC = Path(__file__).with_name("static")
TEMPLATES = Path(__file__).with_name("templates")


@cache
def static(*names: str) -> str:
    return "\n".join((STATIC / name).read_text("utf-8") for name in names)


def kind(node: Any) -> str:
    """The name of a field's or a block's class, for a template to choose by."""
    return type(node).__name__.lower()


FILTERS = {"markup": markup_html, "prose": prose_html, "block": block_html, "kind": kind}


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(FILTERS)
    return environment


@cache
def template(name: str) -> Template:
    return _environment().get_template(name)
