"""Which points each sentence makes, and in which clause."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .. import shipped
from ..records import Floats
from .clause_rows import ClauseRows, InContext, column
from .library import shipped_points

# The least chance at which a sentence is said to make a point.
LIKELY = 0.6
_BATCH = 2048


class Found(NamedTuple):
    point: str
    chance: float
    clause: int


def _shipped_columns() -> Floats:
    weights = shipped.arrays("points")
    columns = np.zeros((len(column()), len(weights["bias"])), np.float32)
    columns[: len(weights["points"])], columns[-1] = weights["points"], weights["bias"]
    return columns


class Matcher:
    """`own` has the weights of an institution's own points, and `learnt` what its corrections added to any."""

    def __init__(self, own: Mapping[str, Floats] = {}, learnt: Mapping[str, Floats] = {}) -> None:
        self.points = [*(point.id for point in shipped_points()), *own]
        self.columns = np.column_stack([_shipped_columns(), *own.values()]).astype(np.float32)
        for place, point in enumerate(self.points):
            self.columns[:, place] += learnt.get(point, 0)

    def chances(self, sentences: Sequence[InContext]) -> Floats:
        odds = ClauseRows.of(sentences).odds(self.columns)[1]
        return odds / (1 + odds)

    def match(self, sentences: Sequence[InContext]) -> list[list[Found]]:
        """Each sentence's points, the likeliest first."""
        return [row for at in range(0, len(sentences), _BATCH) for row in self._match(sentences[at : at + _BATCH])]

    def _match(self, sentences: Sequence[InContext]) -> list[list[Found]]:
        rows = ClauseRows.of(sentences)
        by_clause, odds = rows.odds(self.columns)
        # Rounded, since the last digits vary with the processor.
        chances, edges = (odds / (1 + odds)).astype(float).round(2), [*rows.starts, len(by_clause)]
        found: list[list[Found]] = [[] for _ in sentences]
        for row, place in zip(*np.nonzero(chances >= LIKELY), strict=True):
            clause = int(by_clause[edges[row] : edges[row + 1], place].argmax())
            found[row].append(Found(self.points[place], float(chances[row, place]), clause))
        return [sorted(own, key=lambda each: -each.chance) for own in found]
