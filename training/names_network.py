"""Fits the name head's network. scikit-learn's has neither dropout nor a window over neighbouring words."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import block_diag

from apps.nlp.engine.names.head import LISTED_SIGNS, REACH, SIGNS, Matrix

WORD_UNITS, WINDOW_UNITS = 64, 48
EPOCHS, BATCH, RATE, DECAY = 4, 48, 2e-3, 0.5
STATE_DROPOUT, UNIT_DROPOUT, LIST_DROPOUT = 0.65, 0.15, 0.35
DROPOUT_ROWS = 8000
# A missed name costs more than a masked word.
NAME_WEIGHT = 1.25

Sentence = tuple[Matrix, Matrix, NDArray[np.int8]]
Weights = dict[str, Matrix]


def _keep(shape: tuple[int, ...], dropout: float, chance: np.random.Generator) -> Matrix:
    return (chance.integers(0, 256, shape, np.uint8) >= 256 * dropout) * np.float32(1 / (1 - dropout))


def _gradients(
    weights: Weights, batch: list[Sentence], mean: Matrix, kept: Matrix, chance: np.random.Generator
) -> Weights:
    states, signs, labels = (np.concatenate(parts) for parts in zip(*batch, strict=True))
    first = chance.integers(len(kept) - len(states))
    states -= mean
    states *= kept[first : first + len(states)]
    # The templates' people all come from the name lists, and real ones often do not.
    signs[chance.random(len(signs)) < LIST_DROPOUT, :LISTED_SIGNS] = 0
    # Sentences lie end to end with empty rows between, so that no window reaches into the next.
    rows = np.arange(len(labels)) + REACH * np.repeat(np.arange(1, len(batch) + 1), [len(each[2]) for each in batch])
    shifts = range(-REACH, REACH + 1)
    projected = states @ weights["states"] + signs @ weights["signs"] + weights["word_bias"]
    active = (projected > 0) * _keep(projected.shape, UNIT_DROPOUT, chance)
    words = np.zeros((rows[-1] + REACH + 1, WORD_UNITS), np.float32)
    words[rows] = projected * active
    windows = np.hstack([words[rows + shift] for shift in shifts])
    hidden = np.maximum(windows @ weights["window"] + weights["window_bias"], 0)
    scores = 0.5 + 0.5 * np.tanh((hidden @ weights["out"] + weights["out_bias"]) / 2)

    cost = np.select([labels == 1, labels == 0], [NAME_WEIGHT, 1.0], 0.0)
    error = ((scores - labels) * cost / BATCH).astype(np.float32)
    at_hidden = np.outer(error, weights["out"]) * (hidden > 0)
    at_words = np.zeros_like(words)
    for shift, part in zip(shifts, np.hsplit(at_hidden @ weights["window"].T, len(shifts)), strict=True):
        at_words[rows + shift] += part
    at_projected = at_words[rows] * active
    return {
        "states": states.T @ at_projected,
        "signs": signs.T @ at_projected,
        "word_bias": at_projected.sum(axis=0),
        "window": windows.T @ at_hidden,
        "window_bias": at_hidden.sum(axis=0),
        "out": error @ hidden,
        "out_bias": error.sum(keepdims=True),
    }


def fit(sentences: list[Sentence], seed: int) -> Weights:
    """AdamW with a falling rate. The weights returned read raw states."""
    chance = np.random.default_rng(seed)
    sample = np.concatenate([states for states, _, _ in sentences[::10]])
    # Scaled down, or a thousand states would drown the signs.
    mean, scale = sample.mean(axis=0), 0.25 / sample.std(axis=0)
    # Each batch takes a slice of this, which is much quicker than drawing its own dropout.
    kept = scale * _keep((DROPOUT_ROWS, len(mean)), STATE_DROPOUT, chance)
    shapes = {
        "states": (len(mean), WORD_UNITS),
        "signs": (SIGNS, WORD_UNITS),
        "window": ((2 * REACH + 1) * WORD_UNITS, WINDOW_UNITS),
        "out": (WINDOW_UNITS,),
    }
    weights = {name: chance.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for name, shape in shapes.items()}
    for name, size in (("word_bias", WORD_UNITS), ("window_bias", WINDOW_UNITS), ("out_bias", 1)):
        weights[name] = np.zeros(size, np.float32)
    momentum, spread = ({name: np.zeros_like(array) for name, array in weights.items()} for _ in range(2))
    order = np.concatenate([chance.permutation(len(sentences)) for _ in range(EPOCHS)])
    batches = np.array_split(order, len(order) // BATCH)
    for step, batch in enumerate(batches, 1):
        rate = RATE * min(step / 100, 1 - step / len(batches))
        for name, gradient in _gradients(weights, [sentences[row] for row in batch], mean, kept, chance).items():
            momentum[name] += 0.1 * (gradient - momentum[name])
            spread[name] += 0.01 * (gradient**2 - spread[name])
            weights[name] -= rate * (momentum[name] / (np.sqrt(spread[name]) + 1e-6) + DECAY * weights[name])
    weights["states"] *= scale[:, None]
    weights["word_bias"] -= mean @ weights["states"]
    return weights


def averaged(networks: list[Weights]) -> Weights:
    """One wider network whose logit is the mean of theirs, and so is less often sure and wrong."""
    joined = {name: np.concatenate([each[name] for each in networks], axis=-1) for name in networks[0]}
    neighbours = zip(*(np.vsplit(each["window"], 2 * REACH + 1) for each in networks), strict=True)
    joined["window"] = np.vstack([block_diag(*blocks) for blocks in neighbours])
    joined["out"] /= len(networks)
    joined["out_bias"] = joined["out_bias"].mean(keepdims=True)
    return joined
