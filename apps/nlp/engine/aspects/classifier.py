"""Giving each sentence its aspects, from a codebook's names, seed words and examples."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .. import encoder
from ..labels.heads import Heads
from ..records import Aspect, Vectors
from .seeds import SeedMatcher


def _unit(vectors: Vectors) -> NDArray[np.float32]:
    centred = np.asarray(vectors, np.float32)[:, -384:] - Heads.shipped().mean[-384:]
    return centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)


class AspectClassifier:
    def __init__(self, codebook: Sequence[Aspect]) -> None:
        self._names = [aspect.name for aspect in codebook]
        self._matcher = SeedMatcher([(aspect.name, *aspect.seeds) for aspect in codebook])
        texts = [[aspect.name, *aspect.seeds, *aspect.examples] for aspect in codebook]
        centres = np.array([_unit(encoder.load().embed(group)).mean(axis=0) for group in texts]).reshape(-1, 384)
        self._centres = centres / np.linalg.norm(centres, axis=1, keepdims=True)

    def classify(self, vectors: Vectors, texts: Sequence[str], terms: Sequence[Sequence[str]]) -> list[list[str]]:
        """The names of each masked sentence's aspects, the likeliest first. There may be none."""
        if not len(texts):
            return []
        scores = _unit(vectors) @ self._centres.T + 0.3 * (self._matcher.counts(texts, terms) > 0)
        return [[self._names[at] for at in np.argsort(-row, kind="stable")[:3] if row[at] > 0.45] for row in scores]
