"""How far topics lie from each other, for the intertopic map."""

import numpy as np
from scipy.special import entr

from ..records import Floats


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
