"""The summary that `grade` prints."""

import statistics
from collections import Counter
from collections.abc import Iterator

from gradebook.intake.submissions import Held
from gradebook.result_files import SAMPLE_NOTICE
from gradebook.results import Gradebook, Result, Standing
from graders.rounding import decimal_text

_LISTED = 40
_BAR = 30
_BANDS = 10


def summary(book: Gradebook, held: list[Held]) -> Iterator[str]:
    counts = Counter(result.status for result in book.results)
    if book.sample:
        yield SAMPLE_NOTICE
    yield f"{book.title}: " + ", ".join(f"{counts[status]} {status}" for status in Standing)
    if len(book.results) <= _LISTED:
        yield ""
        yield from _students(book.results)
    if book.final:
        yield ""
        yield from _spread(book)
    if waiting := Counter(part for result in book.results for part in result.waiting):
        parts = ", ".join(f"{part} ({waiting[part]})" for part in book.results[0].parts if part in waiting)
        yield f"\nAnswers that wait for a marker: {parts}."
    if held:
        yield "\nFiles that wait for a person:"
        yield from (f"  {file.source} ({file.student or 'no known student'}): {file.reason}" for file in held)
    if waiting or held:
        yield "Settle these with `examsmith review`."


def _students(results: list[Result]) -> Iterator[str]:
    ids, names = (max((len(getattr(r.student, name)) for r in results), default=0) for name in ("id", "name"))
    yield f"  {'id':{ids}}  {'name':{names}}  {'status':6}  points  grade"
    for r in results:
        points = "" if r.points is None else decimal_text(r.points)
        grade = r.grade.text if r.grade else ""
        yield f"  {r.student.id:{ids}}  {r.student.name:{names}}  {r.status:6}  {points:>6}  {grade:>5}".rstrip()


def _spread(book: Gradebook) -> Iterator[str]:
    ranked = sorted(((r.points, r.grade) for r in book.final if r.grade and r.points is not None), key=lambda r: r[0])
    points, grades = [float(points) for points, _ in ranked], [grade for _, grade in ranked]
    total = book.rubric.total
    least, most = decimal_text(ranked[0][0]), decimal_text(ranked[-1][0])
    yield f"Points of {decimal_text(total)}: {_centre(points)}, from {least} to {most}."
    values = [float(grade.value) for grade in grades if grade.value is not None]
    centre = f"{_centre(values)}, " if len(values) == len(grades) else ""
    yield f"Grades: {centre}from {grades[0].text} to {grades[-1].text}."
    if grades[0].passed is not None:
        passed = sum(bool(grade.passed) for grade in grades)
        yield f"Pass rate: {passed / len(grades):.0%} ({passed} of {len(grades)} final grades)."
    bands = Counter(max(0, min(_BANDS - 1, int(earned * _BANDS / total))) for earned, _ in ranked)
    for band in range(min(bands), max(bands) + 1):
        bar = "#" * -(-bands[band] * min(_BAR, max(bands.values())) // max(bands.values()))
        share = f"{band * 100 // _BANDS}-{(band + 1) * 100 // _BANDS}%"
        yield f"  {share:>7} of the points  {bands[band]:4} {bar}".rstrip()


def _centre(values: list[float]) -> str:
    spread = f", standard deviation {statistics.stdev(values):.1f}" if len(values) > 1 else ""
    return f"mean {statistics.fmean(values):.1f}, median {statistics.median(values):.1f}{spread}"
