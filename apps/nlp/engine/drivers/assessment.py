"""A fitted path model's figures by name, as plain JSON, with intervals from rows drawn with replacement."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .pls import Estimate, Estimator, Matrix, NotEstimable

LEAST_SUCCESS = 0.8
HIGH_INFLATION = 5.0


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


def assess(estimator: Estimator, table: Matrix, estimate: Estimate, draws: Sequence[Estimate] = ()) -> dict[str, Any]:
    """Every figure of the fit, with 95% intervals if there are bootstrap `draws`."""
    names = estimator.model.names
    communality = estimate.loadings**2 @ estimator.membership / estimator.membership.sum(axis=0)
    inflation = _inflation(estimator, table, estimate)
    figures = _figures(estimator, estimate)
    result: dict[str, Any] = {
        **figures,
        "communality": dict(zip(names, communality.tolist(), strict=True)),
        "redundancy": {names[j]: float(communality[j] * estimate.r2[j]) for j in estimator.parents},
        "vif": inflation,
        "collinear": [name for name, factor in inflation.items() if factor > HIGH_INFLATION],
        "rows": len(table),
        "iterations": estimate.iterations,
    }
    if draws:
        drawn = [_figures(estimator, draw) for draw in draws]
        result["samples"] = len(draws)
        result["intervals"] = {
            kind: {name: list(interval(np.array([draw[kind][name] for draw in drawn]))) for name in values}
            for kind, values in figures.items()
        }
    return result


def _figures(estimator: Estimator, estimate: Estimate) -> dict[str, dict[str, float]]:
    names, indicators = estimator.model.names, estimator.model.indicators
    reached = np.linalg.matrix_power(estimator.arrows | np.eye(len(names), dtype=bool), len(names))
    return {
        "paths": {f"{names[i]}->{names[j]}": float(estimate.paths[i, j]) for i, j in np.argwhere(estimator.arrows)},
        "total_effects": {
            f"{names[i]}->{names[j]}": float(estimate.total[i, j]) for i, j in np.argwhere(reached) if i != j
        },
        "r2": {names[j]: float(estimate.r2[j]) for j in estimator.parents},
        "weights": dict(zip(indicators, estimate.weights.tolist(), strict=True)),
        "loadings": dict(zip(indicators, estimate.loadings.tolist(), strict=True)),
    }


def _inflation(estimator: Estimator, table: Matrix, estimate: Estimate) -> dict[str, float]:
    """Variance inflation wherever a regression is fitted: within formative blocks, and among a block's causes."""
    model = estimator.model
    factors: dict[str, float] = {}
    for block, members in zip(model.blocks, estimator.members, strict=True):
        if block.mode == "B" and len(members) > 1:
            inverse = np.linalg.inv(np.corrcoef(table[:, members], rowvar=False))
            factors.update(zip(block.indicators, np.diag(inverse).tolist(), strict=True))
    for target, sources in estimator.parents.items():
        if len(sources) > 1:
            inverse = np.linalg.inv(estimate.correlations[np.ix_(sources, sources)])
            keys = [f"{model.names[source]}->{model.names[target]}" for source in sources]
            factors.update(zip(keys, np.diag(inverse).tolist(), strict=True))
    return factors
