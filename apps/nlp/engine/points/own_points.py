"""The matcher's weights for an institution's own points, from their labels and examples."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from ..first_pass import encode_masked
from ..records import Floats, Point
from ..words.languages import detect
from .clause_rows import InContext, spread
from .fitting import fitted, ordinary

_PURPOSES = {"keep": ("general", "positive"), "change": ("general", "negative", "suggestion")}
_SPREAD = {"described": 0.15, "meaning": 1.5, "bias": 10.0}
# What a point's examples count for together, where each ordinary sentence counts for one.
_EXAMPLES_WEIGHT = 30.0


def weights(points: Sequence[Point]) -> Mapping[str, Floats]:
    """A point's weights depend on no other point."""
    return {point.id: _weights(point.stance, (*sorted({*point.labels.values()}), *point.examples)) for point in points}


@lru_cache(maxsize=1000)
def _weights(stance: str, texts: tuple[str, ...]) -> Floats:
    encoded = encode_masked([(text, detect(text)) for text in texts])
    shown = [InContext(each.vector, each.clauses, purpose) for each in encoded for purpose in _PURPOSES[stance]]
    sentences = [*shown, *ordinary()]
    made = (np.arange(len(sentences)) < len(shown))[:, None]
    spreads = spread(**_SPREAD)
    counts = np.where(made, _EXAMPLES_WEIGHT / len(shown), 1)
    return fitted(np.zeros((len(spreads), 1), np.float32), spreads, sentences, made.astype(np.float32), counts)[:, 0]
