"""The places where a formula can be read in two ways."""

from enum import IntEnum


class Doubt(IntEnum):
    """How likely it is that the writer meant something other than the usual reading."""

    REMOTE = 1  # 1/2 x for 1/(2x)
    POSSIBLE = 2  # e^2x for e^(2x)
    EVEN = 3  # 1/2x


class Route:
    """One way through the forks: the usual reading at each, except at those whose numbers are in `turns`."""

    def __init__(self, turns: tuple[int, ...] = ()) -> None:
        self.turns = turns
        self.forks: list[Doubt] = []

    def turns_off(self, doubt: Doubt) -> bool:
        self.forks.append(doubt)
        return len(self.forks) - 1 in self.turns
