"""Refits a path model to rows drawn with replacement."""

from collections.abc import Callable

import numpy as np

from .pls import Estimate, Estimator, Matrix, NotEstimable

LEAST_SUCCESS = 0.8


def resample(
    estimator: Estimator, table: Matrix, *, samples: int, seed: int = 0, tick: Callable[[float], None] | None = None
) -> list[Estimate]:
    """The estimates of the draws that determine the model. Too many that do not would bias every interval."""
    random = np.random.default_rng(seed)
    estimates = []
    for sample in range(samples):
        if tick and sample % 50 == 0:
            tick(sample / samples)
        try:
            estimates.append(estimator.fit(table[random.integers(len(table), size=len(table))]))
        except NotEstimable:
            continue
    if len(estimates) < LEAST_SUCCESS * samples:
        raise NotEstimable(
            f"Only {len(estimates)} of {samples} bootstrap samples could be fitted. "
            "There are too few rows, or an indicator hardly varies."
        )
    return estimates


def interval(draws: Matrix, level: float = 0.95) -> tuple[float, float]:
    """The percentile interval."""
    low, high = np.quantile(draws, [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)
