"""Giving each sentence its aspects, from a codebook's names, seed words and examples."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from .. import shipped
from ..encoder import runtime
from ..records import Aspect, Floats, Vectors
from .evidence import Background, Evidence

MOST_PER_SENTENCE = 3
# The chances from which a sentence's likeliest aspect, and any other, are given.
FIRST = 0.2
FURTHER = 0.3
_BATCH = 1024


@lru_cache(maxsize=8)
def _evidence(codebook: tuple[Aspect, ...]) -> Evidence:
    """Building it encodes the codebook, which a change of rules or roster need not pay for."""
    arrays = shipped.arrays("labels_aspects")
    return Evidence(codebook, runtime.load().embed, Background(arrays["mean"], arrays["spread"], arrays["topics"]))


def choose(logits: Floats) -> list[list[int]]:
    """The aspects to give each sentence, the likeliest first."""
    order = np.argsort(-logits, axis=1, kind="stable")[:, :MOST_PER_SENTENCE]
    least = np.array([FIRST] + [FURTHER] * (order.shape[1] - 1))
    given = np.take_along_axis(logits, order, axis=1) >= np.log(least / (1 - least))
    return [row[keep].tolist() for row, keep in zip(order, given, strict=True)]


def classify(
    codebook: Sequence[Aspect], vectors: Vectors, texts: Sequence[str], terms: Sequence[Sequence[str]]
) -> list[list[str]]:
    """The names of each masked sentence's aspects, the likeliest first. There may be none.

    The shipped weights say how much each kind of evidence counts, and so serve any codebook.
    """
    if not len(vectors) == len(texts) == len(terms):
        raise ValueError("Each sentence needs one vector, one text and one list of terms.")
    if not codebook:
        return [[] for _ in texts]
    found, weights = [], shipped.arrays("labels_aspects")["weights"]
    for at in (slice(start, start + _BATCH) for start in range(0, len(texts), _BATCH)):
        found += choose(_evidence(tuple(codebook)).of(vectors[at], texts[at], terms[at]) @ weights)
    return [[codebook[column].name for column in row] for row in found]
