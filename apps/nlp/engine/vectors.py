"""Arithmetic on sentence vectors."""

import numpy as np

from .records import Floats


def unit(rows: Floats) -> Floats:
    """Each row scaled to length one. A row of zeros stays as it is."""
    return rows / np.maximum(np.sqrt(np.einsum("...i,...i", rows, rows))[..., None], np.float32(1e-6))
