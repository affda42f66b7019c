"""Graders: one for each kind of answer. Each works alone: `Number(2.4, atol=0.01).grade("2.41")`."""

from graders.base import Grader
from graders.choice import Choice, MultipleChoice
from graders.direction import Direction
from graders.factorisation import Factorisation
from graders.formula import Expression, Formula
from graders.graph import Graph
from graders.group import Group, Reasoned
from graders.hmm import HMM
from graders.key import Mistake
from graders.labels import Labels, Verdict, Verdicts
from graders.mark import Mark, Status
from graders.numeric import Matrix, Number, Vector
from graders.partition import Partition
from graders.sketch import Sketch
from graders.written import Written

__all__ = [
    "HMM",
    "Choice",
    "Direction",
    "Expression",
    "Factorisation",
    "Formula",
    "Grader",
    "Graph",
    "Group",
    "Labels",
    "Mark",
    "Matrix",
    "Mistake",
    "MultipleChoice",
    "Number",
    "Partition",
    "Reasoned",
    "Sketch",
    "Status",
    "Vector",
    "Verdict",
    "Verdicts",
    "Written",
]
