"""Fitting the matcher's weights to a few labelled sentences, beside many ordinary ones that keep it modest."""

from collections.abc import Sequence

import numpy as np

from .. import shipped
from ..records import PURPOSES, Floats
from .clause_rows import ClauseRows, InContext


def ordinary() -> list[InContext]:
    """Model-written comments of every kind, in the four languages."""
    arrays = shipped.arrays("points_ordinary")
    rows = zip(arrays["vectors"], arrays["purposes"], strict=True)
    return [InContext(vector, vector[:0], PURPOSES[purpose]) for vector, purpose in rows]


def fitted(prior: Floats, spread: Floats, sentences: Sequence[InContext], targets: Floats) -> Floats:
    """The most probable columns under a Gaussian prior, whose standard deviation in each row is `spread`.

    `targets` has the chance that each sentence makes each point.
    """
    from scipy.optimize import minimize  # A third of a second to import, and only fitting needs it.

    seen = ClauseRows.of(sentences)
    sizes = np.diff([*seen.starts, len(seen.rows)])

    def columns(flat: Floats) -> Floats:
        return (prior + flat.reshape(prior.shape) * spread[:, None]).astype(np.float32)

    def cost(flat: Floats) -> tuple[float, Floats]:
        by_clause, odds = seen.odds(columns(flat))
        errors = (1 / (1 + odds) - targets / odds).repeat(sizes, axis=0) * by_clause
        loss = (np.log1p(odds) - targets * np.log(odds)).sum(dtype=np.float64)
        return loss + flat @ flat / 2, flat + (seen.rows.T @ errors.astype(np.float32) * spread[:, None]).ravel()

    return columns(minimize(cost, np.zeros(prior.size), jac=True, method="L-BFGS-B", options={"maxiter": 200}).x)
