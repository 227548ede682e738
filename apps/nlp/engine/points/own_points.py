"""The matcher's weights for an institution's own points, from their labels and examples.

A clause makes such a point if its sentence is about what the examples are about, and it takes the point's side.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from ..first_pass import encode_masked
from ..records import Floats, Point
from ..vectors import matters, unit
from ..words.languages import detect
from .clause_rows import column

# The cosine with the examples at which the odds are even. About one ordinary comment in a thousand comes this near.
_NEAR = 0.28
_SHARPNESS = 15.0
# Enough that no nearness outweighs the wrong side.
_SIDE = 5.0


def weights(points: Sequence[Point]) -> Mapping[str, Floats]:
    """A point's weights depend on no other point."""
    return {point.id: _weights(point.stance, (*sorted({*point.labels.values()}), *point.examples)) for point in points}


@lru_cache(maxsize=1000)
def _weights(stance: str, texts: tuple[str, ...]) -> Floats:
    encoded = encode_masked([(text, detect(text)) for text in texts])
    matter = unit(matters(np.array([each.vector for each in encoded])).mean(axis=0))
    return column(matter=_SHARPNESS * matter, bias=-_SHARPNESS * _NEAR, **{stance: _SIDE})
