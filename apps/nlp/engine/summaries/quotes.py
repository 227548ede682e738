"""Choose quotations that cover the themes in proportion to the students behind them."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ..records import Statement
from .corpus import Corpus, wording
from .similarity import Space
from .stance import Side, opinion
from .wordlists import LEANING, among

CANDIDATES = 40
RANK_COST = 0.1
BACKS = 0.15
# A theme's second quote must wait for themes a quarter of its size to have their first.
REPEAT = 3
# An opinion teaches more than a remark.
NOTE = 0.75


def best_first(corpus: Corpus, side: Side, backers: Collection[int], space: Space, language: str | None) -> Side:
    """Of a theme's most typical sentences, put first those that bear out its label and read well."""
    points = side.points[:CANDIDATES]
    points += [point for point in side.points[CANDIDATES:] if point in backers][:CANDIDATES]
    merit = space.between(np.array(points), np.array(points)).mean(axis=1)
    merit += [_fitness(corpus.points[point], side.stance, language) + BACKS * (point in backers) for point in points]
    ranked = [points[place] for place in np.argsort(-merit.round(4), kind="stable")]
    return replace(side, points=list(dict.fromkeys(ranked + side.points)))


def choose(sides: Sequence[Side], space: Space, count: int) -> list[int]:
    """Points to quote, grouped by theme in the order given. A sentence that echoes an earlier quote gives way."""
    chosen: list[int] = []
    for index, seats in sorted(Counter(apportion(sides, count)).items()):
        points = sides[index].points[: max(CANDIDATES, seats)]
        cost = RANK_COST * np.arange(len(points))
        for _ in range(seats):
            echo = (space.meaning[points] @ space.meaning[chosen].T).max(axis=1, initial=0)
            best = int(np.argmin((cost + echo**2).round(4)))
            chosen.append(points[best])
            cost[best] = np.inf
    return chosen


def readable_first(corpus: Corpus, sides: Sequence[Side], language: str | None) -> list[Side]:
    """Order remarks that are in no theme, where nothing else tells them apart."""
    return sorted(sides, key=lambda s: (-s.students, -_fitness(corpus.points[s.points[0]], s.stance, language)))


def apportion(sides: Sequence[Side], count: int) -> list[int]:
    """The side behind each quote. Complaints get their share even when they are spread over small themes."""
    seats: list[int] = []
    held = [0] * len(sides)
    claims = [side.students * (NOTE if side.stance == "note" else 1) for side in sides]

    def fill(indices: Sequence[int], number: int) -> None:
        for _ in range(number):
            if free := [index for index in indices if held[index] < len(sides[index].points)]:
                best = max(free, key=lambda index: claims[index] / (1 + REPEAT * held[index]))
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


def _fitness(statement: Statement, stance: str, language: str | None) -> float:
    """Zero for a sentence of moderate length that stands alone and gives its opinion, and less for any other."""
    words = wording(statement.text).split() or [""]
    penalty = 0.05 * max(0, 9 - len(words)) + 0.015 * max(0, len(words) - 28)
    penalty += 0.2 * among(words[0], LEANING, statement.language)
    penalty += 0.1 * statement.text.isupper() + 0.2 * (
        statement.text.endswith((":", ",")) or statement.text[0] in ").,;:"
    )
    penalty += 0.1 * (opinion(statement) != stance)
    return -penalty - 0.1 * (language is not None and statement.language != language)
