"""Choose quotations that cover the themes in proportion to the students behind them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..records import Statement
from .corpus import Corpus, Floats, wording
from .stance import Side
from .wordlists import LEANING, among

CANDIDATES = 40
# A theme's second quote must wait for themes a quarter of its size to have their first.
REPEAT = 3


def choose(corpus: Corpus, sides: Sequence[Side], meaning: Floats, count: int, language: str | None) -> list[int]:
    """Points to quote, grouped by theme, the largest theme first."""
    chosen: list[int] = []
    for index, seats in sorted(Counter(apportion(sides, count)).items()):
        points = sides[index].points[: max(CANDIDATES, seats)]
        centre = meaning[points].mean(axis=0)
        merit = meaning[points] @ centre + [readability(corpus.points[point], language) for point in points]
        for _ in range(seats):
            echo = (meaning[points] @ meaning[chosen].T).max(axis=1, initial=0)
            best = int(np.argmax((merit - 0.5 * echo**2).round(4)))
            chosen.append(points[best])
            merit[best] = -np.inf
    return chosen


def apportion(sides: Sequence[Side], count: int) -> list[int]:
    """The side behind each quote. Complaints get their share even when they are spread over small themes."""
    seats: list[int] = []
    held = [0] * len(sides)

    def fill(indices: Sequence[int], number: int) -> None:
        for _ in range(number):
            if free := [index for index in indices if held[index] < len(sides[index].points)]:
                best = max(free, key=lambda index: sides[index].students / (1 + REPEAT * held[index]))
                held[best] += 1
                seats.append(best)

    count = min(count, sum(len(side.points) for side in sides))
    total = sum(side.students for side in sides)
    for stance in ("change", "keep"):
        indices = [index for index, side in enumerate(sides) if side.stance == stance]
        share = sum(sides[index].students for index in indices) / total
        fill(indices, min(int(share * count + 0.25), count // 3, count - len(seats)))
    fill(range(len(sides)), count - len(seats))
    return seats


def readability(statement: Statement, language: str | None) -> float:
    """Zero for a sentence of moderate length that stands alone, and less for any other."""
    words = wording(statement.text).split() or [""]
    penalty = 0.06 * max(0, 8 - len(words)) + 0.015 * max(0, len(words) - 28)
    penalty += 0.2 * among(words[0], LEANING, statement.language)
    penalty += 0.1 * statement.text.isupper() + 0.2 * statement.text.endswith((":", ","))
    return -penalty - 0.1 * (language is not None and statement.language != language)
