"""What the author of a question uses."""

from generator.dice import Array, Dice
from generator.figures import Figure, Plot, table
from generator.question import Question
from generator.sheet import Sheet

__all__ = ["Array", "Dice", "Figure", "Plot", "Question", "Sheet", "table"]
