"""Arithmetic on sentence vectors."""

import numpy as np

from . import shipped
from .records import Floats, Vectors


def unit(rows: Floats) -> Floats:
    """Each row scaled to length one. A row of zeros stays as it is."""
    return rows / np.maximum(np.sqrt(np.einsum("...i,...i", rows, rows))[..., None], np.float32(1e-6))


def matters(vectors: Vectors) -> Floats:
    """What sentences are about: their meanings, whitened so that what all comments share counts for little."""
    weights = shipped.arrays("points")
    meanings = vectors[:, -len(weights["usual"]) :].astype(np.float32)
    return unit((meanings - weights["usual"]) @ weights["whitening"].astype(np.float32))
