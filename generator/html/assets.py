"""The templates, stylesheets and scripts that pages are made from."""

import json
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup, escape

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


@lru_cache(maxsize=256, typed=True)
def _option_value(value: str | int | bool) -> Markup:
    return escape(json.dumps(value))


FILTERS = {"markup": markup_html, "prose": prose_html, "block": block_html, "kind": kind}


@cache
def environment() -> Environment:
    shared = Environment(
        loader=FileSystemLoader(TEMPLATES),
        bytecode_cache=FileSystemBytecodeCache(),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    shared.filters.update(FILTERS, value=_option_value)
    return shared


@cache
def template(name: str) -> Template:
    return environment().get_template(name)
