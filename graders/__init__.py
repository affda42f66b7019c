"""Graders: one for each kind of answer. Each works alone: `Number(2.4, atol=0.01).grade("2.41")`."""

from graders.base import Grader
from graders.choice import Choice, MultipleChoice
from graders.direction import Direction
from graders.formula import Expression, Formula
from graders.group import Group, Reasoned
from graders.key import Mistake
from graders.labels import Labels, Verdict, Verdicts
from graders.mark import Mark, Status
from graders.numeric import Matrix, Number, Vector
from graders.partition import Partition
from graders.written import Written

__all__ = [
    "Choice",
    "Direction",
    "Expression",
    "Formula",
    "Grader",
    "Group",
    "Labels",
    "Mark",
    "Matrix",
    "Mistake",
    "MultipleChoice",
    "Number",
    "Partition",
    "Reasoned",
    "Status",
    "Vector",
    "Verdict",
    "Verdicts",
    "Written",
]
