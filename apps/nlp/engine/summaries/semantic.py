"""Group sentences by matter: Walktrap on a nearest-neighbour graph of meaning and words."""

import numpy as np

from .corpus import Positions, spread
from .similarity import Space
from .walktrap import nearest_neighbours, walktrap

LIMIT = 2500
BLOCK = 1000
# Weaker links join sentences that have nothing to do with each other.
LINK = 0.15


def group(space: Space) -> list[list[int]]:
    """Groups of points, the most typical first in each. A point that fits nowhere is in none."""
    count = len(space.meaning)
    sample = spread(count, LIMIT)
    similarity = space.between(sample, sample)
    clusters = walktrap(nearest_neighbours(similarity, _neighbours(len(sample)), LINK))
    groups = [sample[_typical_first(cluster, similarity)].tolist() for cluster in clusters]
    group_of = {point: members for members in groups for point in members}
    rest = np.setdiff1d(np.arange(count), sample) if count > LIMIT else sample[:0]
    for start in range(0, len(rest), BLOCK):
        block = rest[start : start + BLOCK]
        for point, row in zip(block.tolist(), space.between(block, sample), strict=True):
            if row.max() >= 2 * LINK:
                group_of[int(sample[row.argmax()])].append(point)
    return groups


def _neighbours(count: int) -> int:
    return int(np.clip(count // 3, 1, 4)) if count < 100 else round(count**0.3)


def _typical_first(cluster: Positions, similarity: np.ndarray) -> Positions:
    return cluster[np.argsort(-similarity[np.ix_(cluster, cluster)].sum(axis=1).round(4), kind="stable")]
