"""The places where a student answers. Papers and answer sheets draw these, so they hold no key.

Labels and options are markup: prose with `$maths$`.
"""

from typing import Any, Literal

from msgspec import Struct


class _Field(Struct, tag_field="field", tag=str.lower):
    def blank(self) -> Any:
        """What stands for this field in a blank answer file."""
        return ""


class Box(_Field):
    """One answer typed or written out. `symbols` are the names that a formula may use, as they are typed."""

    holds: Literal["number", "formula", "text"]
    label: str = ""
    symbols: list[str] = []


class Grid(_Field):
    """Numbers, answered as a list of rows. Without `rows` it is one row, answered as a flat list."""

    columns: list[str]
    rows: list[str] | None = None
    label: str = ""

    def blank(self) -> Any:
        row = [""] * len(self.columns)
        return row if self.rows is None else [row] * len(self.rows)


class Options(_Field):
    """Tick one option, answered by its value, or several, answered by a list. Lettered options show their value."""

    options: list[str]
    values: list[str | bool]
    multiple: bool = False
    lettered: bool = True

    def blank(self) -> Any:
        return [] if self.multiple else ""


class Picks(_Field):
    """One of the same few options for each item, answered as a list of values."""

    items: list[str]
    options: list[str]
    values: list[str | int | bool]

    def blank(self) -> Any:
        return [""] * len(self.items)


class Arrows(_Field):
    """A directed graph on given nodes, answered as `["A->B", ...]`."""

    nodes: list[str]

    def blank(self) -> Any:
        return []


class Canvas(_Field):
    """Named curves in the unit square, answered as `{name: [[x, y], ...]}`."""

    curves: list[str]
    x_label: str
    y_label: str

    def blank(self) -> Any:
        return {name: [] for name in self.curves}


class States(_Field):
    """A hidden Markov model with any number of states, answered as `{"pi": [...], "A": [[...]], "phi": [[...]]}`."""

    observations: list[str]

    def blank(self) -> Any:
        return {"pi": [], "A": [], "phi": []}


class Member(Struct):
    name: str
    label: str
    field: "Field"


class Fields(_Field):
    """Several fields, answered as an object with their names."""

    members: list[Member]

    def blank(self) -> Any:
        return {member.name: member.field.blank() for member in self.members}


Field = Box | Grid | Options | Picks | Arrows | Canvas | States | Fields
