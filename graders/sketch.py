"""A sketch of named curves, judged by its properties and never by its distance to one drawing."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

import numpy as np

from graders.base import Grader, Json, is_blank
from graders.curves import PROPERTIES, Array, Curve, traced
from graders.entries import plain
from graders.errors import Unreadable
from graders.fields import Canvas, Field
from graders.mark import Mark
from graders.notation import listed

MAX_POINTS = 20_000
_OVERSHOOT = 0.25

Reading = dict[str, Curve]


@dataclass
class Sketch(Grader):
    """The key is one good drawing, as `{name: [[x, y], ...]}` in the unit square. Only `properties` are judged.

    Each is a name from `curves.PROPERTIES` and the curves that it is about, as `("falls", "train")` or
    `("above", "test", "train")`, and is worth an equal share.
    """

    properties: list[list[str]]
    x_label: str = ""
    y_label: str = ""

    def __post_init__(self) -> None:
        self.key = {name: np.round(np.array(points, float), 3).tolist() for name, points in self.key.items()}
        self.properties = [list(declared) for declared in self.properties]
        if not self.properties:
            raise ValueError("A Sketch needs properties to be judged by.")
        for kind, *names in self.properties:
            if kind not in PROPERTIES:
                raise ValueError(f"There is no property '{kind}'. Choose from: {', '.join(PROPERTIES)}.")
            count = PROPERTIES[kind].wording.count("{}") + 1
            if len(names) != count or not set(names) <= set(self.key):
                raise ValueError(f"'{kind}' is about {count} of the curves {list(self.key)}, not about {names}.")

    def read(self, answer: Json) -> Reading:
        names = {plain(name): name for name in self.key}
        drawn = {names.get(plain(typed)): line for typed, line in answer.items()} if isinstance(answer, dict) else {}
        if not drawn or None in drawn or len(drawn) != len(answer):
            raise Unreadable(f"The answer must name its curves, once each: {', '.join(self.key)}.")
        curves = {name: traced(_points(name, drawn[name])) for name in self.key if not is_blank(drawn.get(name))}
        return {name: curve for name, curve in curves.items() if curve}

    def judge(self, reading: Reading) -> Mark:
        missing = [name for name in self.key if name not in reading]
        # Flat lines stacked in some order show nothing, so their relations earn nothing.
        idle = {name for name, curve in reading.items() if curve.is_flat and ["level", name] not in self.properties}
        judged = [declared for declared in self.properties if not set(declared[1:]) & set(missing)]
        failed = [each for each in judged if not PROPERTIES[each[0]].holds(*(reading[name] for name in each[1:]))]
        met = [declared for declared in judged if declared not in failed and not set(declared[1:]) & idle]
        faults = [f"Not drawn, or too short to judge: {listed(missing)}."] if missing else []
        faults += [f"Drawn flat: {listed(sorted(idle))}."] * bool(idle)
        faults += [f"{_sentence(declared)}." for declared in failed]
        read = f"{len(met)} of {len(self.properties)} properties are met"
        if failed and len(reading) > 2 and len({curve.y.tobytes() for curve in reading.values()}) == 1:
            return Mark.of(0, "All the curves are the same line.", read)
        return Mark.of(Fraction(len(met), len(self.properties)), " ".join(faults), read)

    def field(self) -> Field:
        return Canvas(list(self.key), self.x_label, self.y_label)

    def hint(self) -> str:
        return "Draw each curve across the whole width, and name it. Shapes and positions count, exact values do not."

    def show(self) -> str:
        return "Any sketch with these properties. " + ". ".join(map(_sentence, self.properties)) + "."

    def slip(self, rng: Random) -> Json:
        """One curve turned upside down, or two with their names exchanged."""
        _, first, *others = rng.choice(self.properties)
        if others:
            return self.key | {first: self.key[others[-1]], others[-1]: self.key[first]}
        return self.key | {first: [[x, round(1 - y, 3)] for x, y in self.key[first]]}


def _sentence(declared: list[str]) -> str:
    kind, first, *others = declared
    return f"{first} should {PROPERTIES[kind].wording.format(*others)}"


def _points(name: str, line: Json) -> Array:
    if isinstance(line, list) and len(line) > MAX_POINTS:
        raise Unreadable(f"The curve {name} has more than {MAX_POINTS:,} points.")
    try:
        points = np.array([[point["x"], point["y"]] if isinstance(point, dict) else point for point in line], float)
    except (TypeError, ValueError, KeyError, OverflowError):
        points = np.empty(0)
    if points.shape[1:] != (2,):
        raise Unreadable(f"The curve {name} is not a list of points [x, y].")
    if not (abs(points - 0.5) <= 0.5 + _OVERSHOOT).all():
        raise Unreadable(f"The curve {name} leaves the square from 0 to 1.")
    return points
