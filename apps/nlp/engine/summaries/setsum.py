"""SETSum's summary of an aspect: LexRank centrality, less redundancy, less the gap in sentiment."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..records import Statement
from .corpus import Corpus, spread
from .similarity import embeddings
from .textrank import textrank

LIMIT = 1000


@dataclass(frozen=True, slots=True)
class Ranking:
    """An aspect's distinct sentences. `centrality` averages one, and `balance` is the aspect's mean sentiment."""

    positions: list[int]
    cosine: np.ndarray
    centrality: np.ndarray
    positive: np.ndarray
    balance: float

    @classmethod
    def of(cls, statements: Sequence[Statement]) -> "Ranking":
        corpus = Corpus.of(statements)
        positions = [corpus.copies[at][0] for at in spread(len(corpus.sentences), LIMIT)]
        sample = [statements[position] for position in positions]
        vectors = embeddings(sample)
        cosine = vectors @ vectors.T
        np.fill_diagonal(cosine, 0)
        scores = textrank(cosine.clip(0))
        balance = float(np.sort([statement.positive for statement in statements]).mean())
        return cls(positions, cosine, scores / scores.mean(), np.array([s.positive for s in sample]), balance)

    def extract(self, size: int) -> list[int]:
        """The paper's greedy algorithm. The numbers index `positions`."""
        chosen: list[int] = []
        for step in range(1, min(size, len(self.positions)) + 1):
            redundancy = self.cosine[:, chosen].max(axis=1) if chosen else 0
            gap = np.abs((self.positive[chosen].sum() + self.positive) / step - self.balance)
            objective = self.centrality - redundancy - gap
            objective[chosen] = -np.inf
            chosen.append(int(objective.argmax()))
        return chosen


def aspect_summary(statements: Sequence[Statement], size: int = 5) -> list[int]:
    """Positions of up to `size` distinct statements, in the order chosen."""
    if not statements:
        return []
    ranking = Ranking.of(statements)
    return [ranking.positions[index] for index in ranking.extract(size)]
