"""The edit distance between two sentences, and a speech recogniser's word error rate."""

from collections.abc import Iterator, Sequence
from typing import Self

from generator import Dice, Question, Sheet, table
from graders import Mistake, Number, Vector

DEAR_SUBSTITUTION = Mistake("substitution-costs-two", "A substitution costs 1 here, not 2.", credit=0.5)
SWAPPED = Mistake("deletions-for-insertions", "A deletion is a reference word that the recogniser left out.", 0.5)
BY_HYPOTHESIS = Mistake("divided-by-hypothesis", "Divide by the length of the reference, not of the hypothesis.", 0.5)
ACCURACY = Mistake("accuracy", "This is the word accuracy, which is 1 minus the error rate.", credit=0.25)
PERCENTAGE = Mistake("percentage", "This is the rate in per cent; the paper asks for a plain number.", credit=0.75)

# Each word is followed by what a recogniser might hear in its place.
_SENTENCES = [
    "please/police send/sand the/a mail/meal right/write now/know",
    "we/he need/knead two/too new/knew blue/blew pens/pins",
    "turn/torn left/lift at/it the/a next/text light/night",
    "they/day will/well meet/meat here/hear next/text week/weak",
    "set/sit my/me alarm/along for/four eight/ate tonight/tonic",
    "she/sea bought/brought some/sum fresh/flesh bread/bred there/their",
    "our/hour train/rain leaves/lives in/an ten/tin minutes/minus",
    "can/ken you/ewe read/reed this/these whole/hole page/cage",
]
_FILLERS = ["uh", "and", "so", "oh", "of"]
_EDITS = ["substitutions", "deletions", "insertions"]
_ASKED_ROWS = 3

Row = Sequence[float]
#: Pairs of a reference word and a hypothesis word; a gap is empty.
Alignment = list[tuple[str, str]]


def _next_row(above: Row, first: int, word: str, heard: list[str], substitution: int = 1) -> list[float]:
    row: list[float] = [first]
    for j, other in enumerate(heard):
        row.append(min(above[j] + substitution * (word != other), above[j + 1] + 1, row[j] + 1))
    return row


def _alignments(rows: Sequence[Row], said: list[str], heard: list[str]) -> Iterator[Alignment]:
    """Every way back through the table that steps to a cheapest neighbour. This works on a table with slips too."""
    i, j = len(said), len(heard)
    if not i or not j:
        yield [(word, "") for word in said] + [("", word) for word in heard]
        return
    steps = [
        (rows[i - 1][j - 1] + (said[-1] != heard[-1]), said[:-1], heard[:-1], (said[-1], heard[-1])),
        (rows[i - 1][j] + 1, said[:-1], heard, (said[-1], "")),
        (rows[i][j - 1] + 1, said, heard[:-1], ("", heard[-1])),
    ]
    least = min(step[0] for step in steps)
    for cost, said_before, heard_before, pair in steps:
        if cost == least:
            yield from ([*start, pair] for start in _alignments(rows, said_before, heard_before))


def _edit(said: str, heard: str) -> str:
    return "" if said == heard else "I" if not said else "D" if not heard else "S"


def _counts(alignment: Alignment) -> tuple[int, ...]:
    return tuple(map([_edit(*pair) for pair in alignment].count, "SDI"))


class WordErrorRate(Question):
    """The edit-distance table of two sentences, the edits of a best alignment, and the word error rate."""

    title = "Edit distance and word error rate"

    reference: list[str]
    hypothesis: list[str]

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        words = [pair.split("/") for pair in dice.choice(_SENTENCES).split()]
        heard = [said for said, _ in words]
        # The lengths differ by one, so that it shows which of them the student divides by.
        deleted, inserted = dice.choice([(1, 0), (0, 1), (2, 1), (1, 2)])
        places = dice.shuffled(range(len(words)))
        for i in places[deleted : deleted + dice.integer(1, 3 if deleted + inserted == 1 else 2)]:
            heard[i] = words[i][1]
        heard = [word for i, word in enumerate(heard) if i not in places[:deleted]]
        for filler in dice.sample(_FILLERS, inserted):
            heard.insert(dice.integer(0, len(heard)), filler)
        return cls([said for said, _ in words], heard)

    def solve(self, s: Sheet) -> None:
        said, heard = self.reference, self.hypothesis
        rows: list[Row] = [range(len(heard) + 1)]
        for word in said[:-_ASKED_ROWS]:
            rows.append(_next_row(rows[-1], len(rows), word, heard))
        s.say(
            """A speaker says “<<reference|join(" ")>>” (the reference). A recogniser writes “<<hypothesis|join(" ")>>”
            (the hypothesis). Two words match only if they are spelt the same. Substituting, deleting or inserting a
            word costs 1. Each entry of the table is the edit distance between the reference up to the word of its row
            and the hypothesis up to the word of its column."""
        )
        names, header = ["(start)", *said], ["", "(start)", *heard]
        printed = [*rows, *([i, *[""] * len(heard)] for i in range(len(rows), len(names)))]
        s.say(lambda: table([(name, *row) for name, row in zip(names, printed, strict=True)], header))

        s.work(
            """Each entry is the least of three: the entry above plus 1 (a deletion), the entry to the left plus 1 (an
            insertion), and the entry above and to the left, plus 1 if the two words differ (a substitution)."""
        )
        for word in said[-_ASKED_ROWS:]:
            i, above = len(rows), rows[-1]
            key, dear = (_next_row(above, i, word, heard, cost)[1:] for cost in (1, 2))
            row = s.ask(
                "Complete the row for “<<word>>”.",
                Vector(key, entries=heard, places=0),
                mistakes={DEAR_SUBSTITUTION: dear} if dear != key else {},
                space=0,
                word=word,
            )
            rows.append([i, *row])
            ways = [(above[j + 1] + 1, rows[i][j] + 1, above[j] + (word != other)) for j, other in enumerate(heard)]
            s.work(
                r"""<% for other, three, least in entries %>$\min <<three>> = <<least>>$ for
                *<<other>>*<<"." if loop.last else "; ">><% endfor %>""",
                entries=list(zip(heard, ways, row, strict=True)),
            )
        s.prefer(rows[-1][-1] < len(said) - 1, "hardly a word is right")

        best = {_counts(alignment): alignment for alignment in _alignments(rows, said, heard)}
        first, *others = best
        # A student who overlooked a match in the table counts it as a substitution.
        distance = rows[-1][-1]
        overlooked = [(distance - sum(edits[1:]), *edits[1:]) for edits in best if distance > sum(edits)]
        counts = s.ask(
            """Count the edits in a cheapest alignment; if there are several, take any one. A deletion is a word of the
            reference that is aligned with no word of the hypothesis.""",
            Vector(first, entries=_EDITS, places=0),
            also=[*others, *overlooked],
            mistakes={SWAPPED: [first[0], first[2], first[1]]},
            points=2,
            space=2,
        )
        s.work("Go back from the bottom right corner, each time to a neighbour that gave the minimum. One way is:")
        lines = [("Reference", "Hypothesis", "Edit"), *((a or "–", b or "–", _edit(a, b)) for a, b in best[first])]
        s.work(lambda: table(zip(*lines, strict=True)))
        s.work("Substitutions: $S = <<c[0]>>$. Deletions: $D = <<c[1]>>$. Insertions: $I = <<c[2]>>$.", c=counts)

        errors, n = counts.sum(), len(said)
        mistakes = {BY_HYPOTHESIS: errors / len(heard), PERCENTAGE: 100 * errors / n}
        rate = s.ask(
            "Compute the word error rate, as a number such as 0.25, not in per cent.",
            Number(errors / n, label="WER"),
            also=[rows[-1][-1] / n],
            mistakes=mistakes | ({ACCURACY: 1 - errors / n} if 2 * errors != n else {}),
            space=1,
        )
        s.work(
            r"Divide by the length of the reference: $(S + D + I) / N = (<<counts|terms>>) / <<n>> = <<rate>>$.",
            counts=counts,
            n=n,
            rate=rate,
        )
