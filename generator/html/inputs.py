"""The inputs for each kind of field. static/inputs.js brings them to life."""

from functools import lru_cache

import msgspec
from markupsafe import Markup

from generator.html.assets import template
from graders.fields import Field

INPUT_STYLE = "inputs.css"
INPUT_SCRIPTS = ("inputs.js", "graph.js", "canvas.js")

_FIELDS = msgspec.msgpack.Decoder(Field)


def inputs_html(field: Field) -> Markup:
    return _inputs(msgspec.msgpack.encode(field))


@lru_cache(maxsize=1 << 11)
def _inputs(packed: bytes) -> Markup:
    return Markup(template("inputs.html").module.inputs(_FIELDS.decode(packed)))  # type: ignore[attr-defined]
