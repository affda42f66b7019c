"""The plots of the class report."""

import math

from generator.document import Drawing
from generator.figures import Plot
from gradebook.analysis.grades import Spread
from gradebook.analysis.keys import SuspectKey
from gradebook.analysis.parts import PartFigures
from graders.rounding import decimal_text

#: Below this discrimination a part hardly tells strong students from weak ones.
WEAK_DISCRIMINATION = 0.15
_DARK, _LIGHT = 0.4, 0.85
_SIZE = (11.5, 5)
_ROOM_FOR_LABELS = 45
_LABEL_WIDTH, _LABEL_HEIGHT = 0.75, 0.3


def grades_plot(spread: Spread) -> Drawing:
    bars, tallest = spread.bars, max(bar.students for bar in spread.bars)
    step = next(step for power in range(9) for factor in (1, 2, 5) if (step := factor * 10**power) * 6 >= tallest)
    caption = "Dark bars fail. " * (spread.passed is not None)
    if spread.width:
        caption += f"A bar holds the grades from its number to just under {decimal_text(spread.width, 4)} above it."
    plot = Plot(
        (0, len(bars)),
        (0, tallest * 1.12),
        x_label="Grade, from worst to best",
        y_label="Students",
        y_ticks=range(0, tallest + 1, step),
        size=_SIZE,
        caption=caption.strip(),
    )
    every = math.ceil(len(bars) * max(len(bar.label) for bar in bars) / _ROOM_FOR_LABELS) if spread.width else 1
    for place, bar in enumerate(bars):
        for bottom, top, fill in ((0, bar.failed, _DARK), (bar.failed, bar.students, _LIGHT)):
            if top > bottom:
                plot.box((place + 0.1, bottom), (place + 0.9, top), fill=fill)
        plot.label((place + 0.5, bar.students), str(bar.students or ""), "above", small=True)
        plot.label((place + 0.5, 0), bar.label * (place % every == 0), "below", small=True)
    return plot.drawing


def parts_plot(parts: list[PartFigures]) -> Drawing | None:
    places = [
        (part.discrimination, 100 * part.difficulty, part.column.name)
        for part in parts
        if part.difficulty is not None and part.discrimination is not None
    ]
    if not places:
        return None
    low, high = min(0, math.floor(min(places)[0] * 5)), max(3, math.ceil(max(places)[0] * 5))
    plot = Plot(
        (0, 100),
        (low / 5, high / 5),
        x_label="Points earned (%)",
        y_label="Discrimination",
        x_ticks=range(0, 101, 20),
        y_ticks=[tick / 5 for tick in range(low, high + 1)],
        size=_SIZE,
        caption="Parts under the dashed line hardly tell strong students from weak ones.",
    )
    plot.line([(0, WEAK_DISCRIMINATION), (100, WEAK_DISCRIMINATION)], dash="dashed", grey=_DARK)
    wide, tall = _LABEL_WIDTH * 100 / _SIZE[0], _LABEL_HEIGHT * (high - low) / 5 / _SIZE[1]
    for y, x, name in places:
        # In a crowd a name would cover its neighbours; the table has them all.
        crowded = any(n != name and -wide / 4 < x2 - x < wide and abs(y2 - y) < tall for y2, x2, n in places)
        plot.mark((x, y), "dot" if y < WEAK_DISCRIMINATION else "ring", name * (not crowded))
    return plot.drawing


def key_plot(suspect: SuspectKey) -> Drawing:
    quarters = range(1, len(suspect.bands) + 1)
    plot = Plot(
        (0.7, quarters[-1] + 0.3),
        (0, 100),
        x_label="Quarter of the class, weakest first",
        y_label="Answers (%)",
        x_ticks=quarters,
        y_ticks=(0, 50, 100),
        size=(6, 2.6),
    )
    plot.curve(quarters, [100 * right for right, _ in suspect.bands], "The key")
    if suspect.departure:
        plot.curve(quarters, [100 * other for _, other in suspect.bands], "The other answer", dash="dashed")
    return plot.drawing
