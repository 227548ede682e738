"""How alike two sentences are: by their lemmas, by their meaning, or by both."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..records import Statement
from .corpus import Floats, Positions

EMBEDDING = 384
WORD_WEIGHT = 0.4
# Sentences in two languages share no lemma. Meaning stands in for the words, at the rate that holds within a language.
WORDS_PER_MEANING = 0.55


def unit(rows: Floats) -> Floats:
    return rows / np.maximum(np.sqrt(np.einsum("...i,...i", rows, rows))[..., None], np.float32(1e-6))


def embeddings(statements: Sequence[Statement]) -> Floats:
    return unit(np.array([statement.vector[-EMBEDDING:] for statement in statements], dtype=np.float32))


def lemma_sets(statements: Sequence[Statement]) -> sparse.csr_array:
    """One row per statement, with a one for each of its distinct lemmas."""
    vocabulary: dict[str, int] = {}
    columns: list[int] = []
    starts = [0]
    for statement in statements:
        columns += sorted({vocabulary.setdefault(term, len(vocabulary)) for term in statement.terms})
        starts.append(len(columns))
    ones = np.ones(len(columns), dtype=np.float32)
    return sparse.csr_array((ones, columns, starts), shape=(len(statements), max(1, len(vocabulary))))


def jaccard(rows: sparse.csr_array, columns: sparse.csr_array) -> np.ndarray:
    """Shared lemmas over all lemmas, for each pair. Two sentences without any lemma share nothing."""
    shared = (rows @ columns.T).toarray().astype(np.float64)
    either = np.diff(rows.indptr)[:, None] + np.diff(columns.indptr) - shared
    return shared / np.maximum(either, 1)


def tf_idf(statements: Sequence[Statement]) -> sparse.csr_array:
    matrix = lemma_sets(statements)
    count = len(statements)
    weights = np.log((1 + count) / (1 + np.bincount(matrix.indices)))[matrix.indices] + 1
    row = np.repeat(np.arange(count), np.diff(matrix.indptr))
    matrix.data = (weights / np.sqrt(np.bincount(row, weights**2))[row]).astype(np.float32)
    return matrix


@dataclass(frozen=True, slots=True)
class Space:
    """Sentences placed by meaning and by words. `meaning` is centred: what every comment shares says nothing."""

    meaning: Floats
    words: sparse.csr_array | Floats
    languages: Positions

    @classmethod
    def of(cls, points: Sequence[Statement]) -> "Space":
        raw = embeddings(points)
        # The mean of a handful is mostly the handful itself, and removing it all would set like against like.
        meaning = unit(raw - raw.sum(axis=0) / (len(points) + 4))
        words = tf_idf(points)
        codes = sorted({point.language for point in points})
        languages = np.array([codes.index(point.language) for point in points])
        # For a class's few sentences, sparse arithmetic is all overhead.
        return cls(meaning, words.toarray() if len(points) <= 100 else words, languages)

    def between(self, rows: Positions, columns: Positions) -> Floats:
        meaning = self.meaning[rows] @ self.meaning[columns].T
        words = self.words[rows] @ self.words[columns].T
        if not isinstance(words, np.ndarray):
            words = words.toarray()
        if self.languages.any():
            foreign = self.languages[rows][:, None] != self.languages[columns]
            words = np.where(foreign, WORDS_PER_MEANING * meaning, words)
        return (1 - WORD_WEIGHT) * meaning + WORD_WEIGHT * words
