"""One logistic head over a sentence's vector and text features, and how it is fitted."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..records import PURPOSES, Floats
from .features import WIDTH


@dataclass(frozen=True, slots=True)
class Inputs:
    """Standardised vectors and text features, one row a sentence."""

    dense: Floats
    sparse: csr_array

    def __getitem__(self, rows: NDArray[Any]) -> "Inputs":
        return Inputs(self.dense[rows], self.sparse[rows])


@dataclass(frozen=True, slots=True)
class Freedom:
    """How far each kind of weight may move: the standard deviation of its Gaussian prior."""

    vector: float
    purposes: float
    words: float
    bias: float = 10.0


def softmax(logits: Floats) -> Floats:
    """Class probabilities. A single column is the log-odds of yes, and gives the columns no and yes."""
    if logits.shape[1] == 1:
        logits = np.hstack([np.zeros_like(logits), logits])
    raised = np.exp(logits - logits.max(axis=1, keepdims=True))
    return raised / raised.sum(axis=1, keepdims=True)


@dataclass(frozen=True, slots=True)
class Head:
    """`weights` has a row for each element of the vector, one for each text feature, and last the bias."""

    weights: Floats

    @classmethod
    def blank(cls, dimensions: int, classes: int) -> "Head":
        return cls(np.zeros((dimensions + WIDTH + 1, 1 if classes == 2 else classes), np.float32))

    def logits(self, inputs: Inputs) -> Floats:
        split = inputs.dense.shape[1]
        return inputs.dense @ self.weights[:split] + inputs.sparse @ self.weights[split:-1] + self.weights[-1]

    def chances(self, inputs: Inputs) -> Floats:
        return softmax(self.logits(inputs))

    def fitted(
        self,
        inputs: Inputs,
        allowed: NDArray[np.bool_],
        importance: Floats,
        freedom: Freedom,
        aside: NDArray[np.bool_] | None = None,
    ) -> "Head":
        """The most probable head under a prior centred on this one.

        `allowed` marks, for each row, the classes that its label permits. `aside` marks those that the label
        says nothing about: the row then teaches only the choice among the others.
        """
        from scipy.optimize import minimize  # A third of a second to import, and only fitting needs it.

        split, columns = inputs.dense.shape[1], self.weights.shape[1]
        seen = np.unique(inputs.sparse.indices)
        compact = Inputs(inputs.dense, inputs.sparse[:, seen])
        spread = np.where(seen < len(PURPOSES), freedom.purposes, freedom.words)
        scale = np.concatenate([np.full(split, freedom.vector), spread, [freedom.bias]])[:, None]
        anchor = self.logits(inputs) if aside is None else np.where(aside, -np.inf, self.logits(inputs))

        def cost(flat: Floats) -> tuple[float, Floats]:
            step = Head((flat.reshape(-1, columns) * scale).astype(np.float32))
            chances = softmax((anchor + step.logits(compact)).astype(np.float64)) + 1e-12
            permitted = (chances * allowed).sum(axis=1, keepdims=True)
            error = ((chances - chances * allowed / permitted) * importance[:, None])[:, -columns:].astype(np.float32)
            slope = np.vstack([compact.dense.T @ error, compact.sparse.T @ error, error.sum(axis=0)]) * scale
            return flat @ flat / 2 - importance @ np.log(permitted[:, 0]), flat + slope.ravel()

        options = {"maxiter": 300, "ftol": 1e-6}
        best = minimize(cost, np.zeros(len(scale) * columns), jac=True, method="L-BFGS-B", options=options).x
        weights = self.weights.copy()
        weights[np.concatenate([np.arange(split), split + seen, [-1]])] += best.reshape(-1, columns) * scale
        return Head(weights)
