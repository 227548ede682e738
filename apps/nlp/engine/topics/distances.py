"""How far topics lie from each other: the intertopic map, and the topics that audiences share."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
from scipy.special import entr

from ..records import Floats

# Topics this near in their leading words are one. That misses one matter raised in different words.
SHARED_DISTANCE = 0.75


def jensen_shannon(rows: Floats) -> Floats:
    """The distance, from 0 to 1, between each pair of rows."""
    rows = rows.astype(np.float64)
    mixed = np.array([entr((row + rows) / 2).sum(axis=1) for row in rows])
    own = entr(rows).sum(axis=1)
    return np.sqrt(np.clip((mixed - (own[:, None] + own) / 2) / np.log(2), 0, 1))


def plane(distances: Floats) -> Floats:
    """Classical multidimensional scaling to two dimensions, with each axis's sign fixed."""
    centring = np.eye(len(distances)) - 1 / len(distances)
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    points = np.zeros((len(distances), 2))
    points[:, : len(values)] = (vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1][:, :2]
    return points * np.where(points[0] > 0, -1, 1)


def shared_topics(audiences: Sequence[Sequence[Mapping[str, float]]]) -> list[list[tuple[int, int]]]:
    """Groups of (audience, topic), from each topic's leading words and their weights.

    Topics join, the closest first, while they are near enough and no audience would appear twice in a group.
    A group of one is a topic that only that audience raises.
    """
    places = [(audience, topic) for audience, topics in enumerate(audiences) for topic in range(len(topics))]
    if not places:
        return []
    words = sorted({word for topics in audiences for topic in topics for word in topic})
    weights = np.array([[audiences[a][t].get(word, 0.0) for word in words] for a, t in places])
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-12)
    distances = jensen_shannon(weights)
    groups = {place: [place] for place in places}
    for i, j in sorted(combinations(range(len(places)), 2), key=lambda pair: distances[pair]):
        if distances[i, j] > SHARED_DISTANCE:
            break
        joined = groups[places[i]] + groups[places[j]]
        if len({audience for audience, _ in joined}) == len(joined):
            groups.update(dict.fromkeys(joined, sorted(joined)))
    return sorted((group for place, group in groups.items() if group[0] == place), key=lambda group: -len(group))
