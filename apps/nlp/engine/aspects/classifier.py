"""Giving each sentence its aspects, from a codebook's names, seed words and examples."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from ..encoder import runtime
from ..labels.linear import Floats
from ..records import Aspect, Vectors
from .evidence import Background, Evidence

MOST_PER_SENTENCE = 3
# The chances from which a sentence's likeliest aspect, and any other, are given.
FIRST = 0.2
FURTHER = 0.3
_BATCH = 1024


@cache
def _shipped() -> dict[str, Floats]:
    with files("apps.nlp.engine").joinpath("data/heads/labels_aspects.npz").open("rb") as file, np.load(file) as arrays:
        return dict(arrays)


@lru_cache(maxsize=8)
def _evidence(codebook: tuple[Aspect, ...]) -> Evidence:
    background = Background(_shipped()["mean"], _shipped()["spread"], _shipped()["topics"])
    return Evidence(codebook, runtime.load().embed, background)


def choose(logits: Floats) -> list[list[int]]:
    """The aspects to give each sentence, the likeliest first."""
    order = np.argsort(-logits, axis=1, kind="stable")[:, :MOST_PER_SENTENCE]
    least = np.array([FIRST] + [FURTHER] * (order.shape[1] - 1))
    given = np.take_along_axis(logits, order, axis=1) >= np.log(least / (1 - least))
    return [row[keep].tolist() for row, keep in zip(order, given, strict=True)]


class AspectClassifier:
    """The shipped weights say how much each kind of evidence counts, and so serve any codebook."""

    def __init__(self, codebook: Sequence[Aspect]) -> None:
        self._codebook = tuple(codebook)

    def classify(self, vectors: Vectors, texts: Sequence[str], terms: Sequence[Sequence[str]]) -> list[list[str]]:
        """The names of each masked sentence's aspects, the likeliest first. There may be none."""
        if not len(vectors) == len(texts) == len(terms):
            raise ValueError("Each sentence needs one vector, one text and one list of terms.")
        if not self._codebook:
            return [[] for _ in texts]
        found = []
        for at in (slice(start, start + _BATCH) for start in range(0, len(texts), _BATCH)):
            found += choose(_evidence(self._codebook).of(vectors[at], texts[at], terms[at]) @ _shipped()["weights"])
        return [[self._codebook[column].name for column in row] for row in found]
