"""What surrounds the questions, as TeX source: the page's frame, the heading and the grade table."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import groupby

from generator.document import Copy, Cover
from generator.markup import Style
from generator.pdf.characters import Unprintable, plain

_PAPER = {"A4": "{210mm}{297mm}", "Letter": "{8.5in}{11in}"}
# Large print is the same layout on a smaller page, magnified from 11 to 17 points.
_ZOOM_AND_MARGIN = {False: "{1}{22mm}", True: "{1.55}{13mm}"}
_QUESTIONS_ON_A_LINE = 10
_DOT = r"\enspace$\cdot$\enspace "


def begin(cover: Cover, *, large_print: bool = False) -> str:
    return rf"\Begin{_PAPER[cover.paper_size]}{_ZOOM_AND_MARGIN[large_print]}"


def printed(name: str | None, style: Style = "plain") -> str:
    """A student's name or id, or nothing if no font can show all of it."""
    try:
        return plain(name or "", style)
    except Unprintable:
        return ""


def running(cover: Cover, copy: Copy, *, is_key: bool) -> str:
    who = _DOT.join(filter(None, [r"{\Bold Answer key}" * is_key, printed(copy.id), printed(copy.name)]))
    code = rf"Paper code {{\Bold {copy.code}}}" * bool(copy.code)
    return rf"\Running{{{who}}}{{{code}}}{{{plain(cover.title)}}}"


def title(cover: Cover, kind: str = "") -> str:
    duration = f"{cover.duration} minutes" if cover.duration.isdigit() else cover.duration
    facts = [plain(cover.date), plain(duration), "" if kind else points_text(cover.total)]
    line = _DOT.join(filter(None, [rf"{{\Bold {kind}}}" * bool(kind), *facts]))
    return rf"\Title{{{plain(cover.title, 'bold')}}}\Subtitle{{{line}}}"


def owner(copy: Copy) -> str:
    """The name and id. What is not known or cannot be shown gets a line to write on."""
    name = printed(copy.name) or r"\Blank{.42\hsize}"
    student = (copy.name is not None and printed(copy.id)) or r"\Blank{.2\hsize}"
    return rf"\Tie{{{14 if printed(copy.name) else 26}}}\Owner{{{name}}}{{{student}}}"


def instructions(cover: Cover) -> str:
    """Plain text, in which an empty line starts a paragraph and a dash a list item."""
    if not cover.instructions:
        return ""
    pieces = [piece.strip() for piece in re.split(r"\n\s*\n|\n(?=[ \t]*- )", cover.instructions)]
    lines = [rf"\Item{{{plain(piece[2:])}}}" if piece.startswith("- ") else plain(piece) for piece in pieces]
    return r"\Tie{12}{\Bold Instructions}\Tie3 " + "\\Gap3\n".join(lines)


def points_text(points: str) -> str:
    return f"{points} point{'s' * (points != '1')}"


def worth(cover: Cover, parts: Iterable[str]) -> str:
    """What these parts are worth together: "3 points", or "3 points + 1 bonus"."""
    regular, bonus = _sums(cover, list(parts))
    if bonus == "0":
        return points_text(regular)
    return points_text(bonus).replace(" ", " bonus ") if regular == "0" else f"{points_text(regular)} + {bonus} bonus"


def _sums(cover: Cover, parts: list[str]) -> tuple[str, str]:
    def total(is_bonus: bool) -> str:
        values = (Decimal(cover.points.get(part, 0)) for part in parts if (part in cover.bonus) == is_bonus)
        return f"{sum(values, Decimal()).normalize():f}"

    return total(False), total(True)


def grade_table(cover: Cover) -> str:
    """Parts by questions, and how points become a grade."""
    in_order = sorted(cover.points, key=lambda part: int(part[:-1]))
    questions = [(number, list(parts)) for number, parts in groupby(in_order, lambda part: part[:-1])]
    pieces = (questions[at : at + _QUESTIONS_ON_A_LINE] for at in range(0, len(questions), _QUESTIONS_ON_A_LINE))
    tables = r"\Gap8".join(_grid(cover, dict(piece)) for piece in pieces)
    rules = " ".join([*["A star marks a bonus part."] * bool(cover.bonus), *cover.grading])
    heading = rf"\Heading{{Points and grade}}{{{worth(cover, cover.points)}}}"
    return rf"{heading}{{\interlinepenalty9000 \Tie4{tables}\Gap8 {plain(rules)}\par}}"


def _grid(cover: Cover, questions: dict[str, list[str]]) -> str:
    def row(label: str, cells: Iterable[str]) -> str:
        return "&".join([label, *cells]) + "\\cr\n"

    def points(part: str) -> str:
        return cover.points.get(part, "") + r"\rlap{*}" * (part in cover.bonus)

    letters = sorted({part[-1] for parts in questions.values() for part in parts})
    body = "".join(row(f"({letter})", (points(number + letter) for number in questions)) for letter in letters)
    totals = row("Total", (_sums(cover, parts)[0] for parts in questions.values()))
    rows = rf"\Rule{{.8}}{row('Question', questions)}\Rule{{.4}}{body}\Rule{{.4}}{totals}\Rule{{.8}}"
    return rf"\Centred{{\Table{{\enspace#\hfil\enspace&&\hbox to3em{{\hss#\hss}}}}{{{rows}}}}}"
