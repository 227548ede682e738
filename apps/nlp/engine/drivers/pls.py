"""Wold's estimator for PLS path models, in Lohmöller's form.

Every step needs only the indicators' covariance matrix, so the iterations cost the same for any number of rows.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..records import EngineError
from .path_model import PathModel

Matrix = NDArray[np.float64]

TOLERANCE = 1e-7
MOST_ITERATIONS = 500
SINGULAR = 1e-10


class NotEstimable(EngineError):
    """These rows do not determine the model."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """Arrays in the order of the model's indicators and blocks. `paths[i, j]` is the arrow from block i to j.

    `weights` apply to standardised indicators, and give scores of unit variance.
    """

    weights: Matrix
    loadings: Matrix
    paths: Matrix
    total: Matrix
    r2: Matrix
    correlations: Matrix
    iterations: int


class Estimator:
    """Fits one model to any number of tables whose columns are the model's indicators, in order."""

    def __init__(self, model: PathModel) -> None:
        self.model = model
        self.owner = np.repeat(np.arange(len(model.blocks)), [len(block.indicators) for block in model.blocks])
        self.membership = np.eye(len(model.blocks))[self.owner]
        self.members = [np.flatnonzero(column) for column in self.membership.T]
        self.arrows = np.zeros((len(model.blocks), len(model.blocks)), dtype=bool)
        for source, target in model.paths:
            self.arrows[model.names.index(source), model.names.index(target)] = True
        self.parents = {j: np.flatnonzero(column) for j, column in enumerate(self.arrows.T) if column.any()}

    def fit(self, table: Matrix) -> Estimate:
        covariance, spread = self._covariance(table)
        outer, iterations = self._iterate(covariance)
        outer = outer * self._signs(covariance @ outer / spread[:, None])
        correlations = outer.T @ covariance @ outer
        paths = self._regressions(correlations)
        identity = np.eye(len(paths))
        return Estimate(
            weights=outer.sum(axis=1) * spread,
            loadings=(covariance @ outer * self.membership).sum(axis=1) / spread,
            paths=paths,
            total=np.linalg.inv(identity - paths) - identity,
            r2=(paths * correlations).sum(axis=0),
            correlations=correlations,
            iterations=iterations,
        )

    def _covariance(self, table: Matrix) -> tuple[Matrix, Matrix]:
        if len(table) < 3:
            raise NotEstimable("A path model needs at least three rows.")
        if (constant := np.flatnonzero(np.ptp(table, axis=0) == 0)).size:
            raise NotEstimable(f"Indicator {self.model.indicators[constant[0]]} has the same value in every row.")
        centred = table - table.mean(axis=0)
        covariance = centred.T @ centred / len(table)
        spread = np.sqrt(np.diag(covariance))
        if self.model.scaled:
            return covariance / np.outer(spread, spread), np.ones_like(spread)
        return covariance, spread

    def _iterate(self, covariance: Matrix) -> tuple[Matrix, int]:
        update = self._outer_update(covariance)
        spread = np.sqrt(np.diag(covariance))[:, None]
        outer = self._unit_variance(self.membership, covariance)
        for iteration in range(1, MOST_ITERATIONS + 1):
            shared = covariance @ outer
            inner = self._inner_weights(outer.T @ shared)
            previous, outer = outer, self._unit_variance(update @ (shared @ inner * self.membership), covariance)
            if np.abs((np.abs(outer) - np.abs(previous)) * spread).max() < TOLERANCE:
                return outer, iteration
        raise NotEstimable(f"The weights did not settle in {MOST_ITERATIONS} rounds. Try another scheme.")

    def _outer_update(self, covariance: Matrix) -> Matrix:
        """Turns covariances with a block's inner estimate into weights: as they are (A), or by regression (B)."""
        update = np.eye(len(covariance))
        for block, members in zip(self.model.blocks, self.members, strict=True):
            if block.mode == "B" and len(members) > 1:
                square = np.ix_(members, members)
                update[square] = _inverse(covariance[square], f"The indicators of block {block.name}")
        return update

    def _unit_variance(self, outer: Matrix, covariance: Matrix) -> Matrix:
        variance = (covariance @ outer * outer).sum(axis=0)
        if not (variance > 0).all():
            name = self.model.names[int(np.argmin(variance))]
            raise NotEstimable(f"Block {name} has no score: its indicators cancel out, or relate to no other block.")
        return outer / np.sqrt(variance)

    def _inner_weights(self, correlations: Matrix) -> Matrix:
        """Column j holds the weight of each neighbour in the inner estimate of block j."""
        if self.model.scheme == "path":
            return self._regressions(correlations) + correlations * self.arrows.T
        linked = correlations * (self.arrows | self.arrows.T)
        return np.sign(linked) if self.model.scheme == "centroid" else linked

    def _regressions(self, correlations: Matrix) -> Matrix:
        paths = np.zeros_like(correlations)
        for target, sources in self.parents.items():
            inverse = _inverse(correlations[sources][:, sources], f"The blocks before {self.model.names[target]}")
            paths[sources, target] = inverse @ correlations[sources, target]
        return paths

    def _signs(self, cross_loadings: Matrix) -> Matrix:
        signs = np.ones(len(self.members))
        for j, block in enumerate(self.model.blocks):
            loadings = cross_loadings[self.members[j], j]
            if block.anchor:
                vote = loadings[block.indicators.index(block.anchor)]
            else:
                vote = np.sign(loadings).sum() or loadings.sum()
            signs[j] = -1 if vote < 0 else 1
        return signs


def _inverse(covariance: Matrix, subject: str) -> Matrix:
    if len(covariance) == 1:
        return 1 / covariance
    spread = np.sqrt(np.diag(covariance))
    scale = np.outer(spread, spread)
    values, vectors = np.linalg.eigh(covariance / scale)
    if values[0] < SINGULAR:
        raise NotEstimable(f"{subject} are perfectly collinear, or there are too few rows. Leave one of them out.")
    return (vectors / values) @ vectors.T / scale
