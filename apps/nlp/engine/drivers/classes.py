"""One row of figures for each class (equations 13 to 17)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..records import EMOTIONS, MOODS, SENTIMENTS, Floats, Integers

CLASS_SCORES = {"AA": 3, "A": 2, "B": 1, "C": 0, "DD": -1, "D": -2, "E": -2, "F": -2}


@dataclass(frozen=True, slots=True)
class Remarks:
    """Sentences, as parallel arrays of positions in the classes, the topics, SENTIMENTS and EMOTIONS.

    `moods` has a column for each of MOODS.
    """

    classes: Integers
    topics: Integers
    sentiments: Integers
    emotions: Integers
    moods: Floats


@dataclass(frozen=True, slots=True)
class Satisfaction:
    """A class's mean overall rating, from 0 (the scale's worst point) to 1, its quality class and its module."""

    rating: float
    quality: str
    module: str = ""


def aggregate(
    remarks: Remarks, ratings: Sequence[Satisfaction], topics: Sequence[str], *, published: bool = False
) -> dict[str, Floats]:
    """Columns by name. Topics and moods are shares of a class's sentences, or counts and sums as `published`.

    Counts grow with class size, which alone links topics to feeling. The mean rating stands in for the paper's index
    IC, which it does not define.
    """

    def total(values: np.ndarray) -> Floats:
        return np.bincount(remarks.classes, values, len(ratings)).astype(np.float64)

    sizes = total(np.ones(len(remarks.classes)))
    divisor = 1 if published else sizes
    polarity = np.array([{"positive": 1, "negative": -1}.get(name, 0) for name in SENTIMENTS])
    weights = remarks.moods.sum(axis=1, keepdims=True, dtype=np.float64)
    moods = np.divide(remarks.moods, weights, out=np.full(remarks.moods.shape, 1 / len(MOODS)), where=weights > 0)
    return {
        **{name: total(remarks.topics == number) / divisor for number, name in enumerate(topics)},
        "sentiment": total(polarity[remarks.sentiments]) / sizes,
        "emotion": total(np.where(remarks.emotions == EMOTIONS.index("joy"), 1, -1)) / sizes,
        **{name: total(moods[:, number]) / divisor for number, name in enumerate(MOODS)},
        "rating": np.array([rating.rating for rating in ratings]),
        "quality": np.array([CLASS_SCORES[rating.quality] for rating in ratings], dtype=np.float64),
    }
