"""How alike two sentences are: by their lemmas, by their meaning, or by both."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..records import Statement
from ..text import fold
from .corpus import NOUNS, Floats, Positions, tags
from .wordlists import FIRST_PERSON, VAGUE

EMBEDDING = 384
STEM = 5
NOT_A_NOUN = 0.6
WORD_WEIGHT = 0.4
# The encoder tells matters apart less well in Greek. There words count for more, and so does the codebook: an aspect
# is one more word, which "the book" and "the notes" may share.
GREEK_WORD_WEIGHT, ASPECT = 0.55, 1.8
# Sentences in two languages share no lemma, so meaning alone decides, scaled to compare with pairs in one language.
FOREIGN = 0.82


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
    """Unit rows over the stems that can name a matter, so that "recursion" meets "recursive" and "liked" is nothing."""
    vocabulary: dict[str, int] = {}
    columns: list[int] = []
    values: list[float] = []
    starts = [0]
    for statement in statements:
        vague = VAGUE.get(statement.language, ())
        row = {
            vocabulary.setdefault(folded[:STEM], len(vocabulary)): 1 if tag in NOUNS else NOT_A_NOUN
            for term, tag in zip(statement.terms, tags(statement), strict=True)
            if (folded := fold(term)) not in vague
        }
        if statement.language == "el":
            row |= {vocabulary.setdefault(f"[{aspect}]", len(vocabulary)): ASPECT for aspect in statement.aspects}
        columns += row
        values += row.values()
        starts.append(len(columns))
    count, indices = len(statements), np.array(columns, dtype=np.intp)
    weights = np.array(values) * (np.log((1 + count) / (1 + np.bincount(indices)))[indices] + 1)
    rows = np.repeat(np.arange(count), np.diff(starts))
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    return sparse.csr_array((weights.astype(np.float32), indices, starts), shape=(count, max(1, len(vocabulary))))


def _centred(points: Sequence[Statement], plain: Floats) -> Floats:
    """Embeddings less what all the comments share, and less what their manner explains, which leaves the matter."""
    # The mean of a handful is mostly the handful itself, and removing it all would set like against like.
    rows = plain - plain.sum(axis=0) / (len(points) + 4)
    manner = np.array([_manner(point) for point in points], dtype=np.float32)
    manner -= manner.mean(axis=0)
    ridge = 2 * np.eye(manner.shape[1], dtype=np.float32)
    return unit(rows - manner @ (np.linalg.inv(manner.T @ manner + ridge) @ (manner.T @ rows)))


def _manner(point: Statement) -> tuple[float, float, float]:
    """How a sentence is put: its length, how strongly it feels, and whether it opens with "I found it..."."""
    personal = fold(point.text.partition(" ")[0]) in FIRST_PERSON.get(point.language, ())
    return math.log(point.text.count(" ") + 1), abs(2 * point.positive - 1), personal


@dataclass(frozen=True, slots=True)
class Space:
    """Sentences placed by meaning and by words. `plain` holds the embeddings, and `meaning` the same, centred."""

    plain: Floats
    meaning: Floats
    words: sparse.csr_array | Floats
    languages: Positions
    word_weights: Floats

    @classmethod
    def of(cls, points: Sequence[Statement]) -> "Space":
        plain, words = embeddings(points), tf_idf(points)
        codes = sorted({point.language for point in points})
        languages = np.array([codes.index(point.language) for point in points])
        weights = np.array([GREEK_WORD_WEIGHT if code == "el" else WORD_WEIGHT for code in codes], dtype=np.float32)
        # For a class's few sentences, sparse arithmetic is all overhead.
        return cls(plain, _centred(points, plain), words.toarray() if len(points) <= 100 else words, languages, weights)

    def between(self, rows: Positions, columns: Positions) -> Floats:
        meaning = self.meaning[rows] @ self.meaning[columns].T
        words = self.words[rows] @ self.words[columns].T
        if not isinstance(words, np.ndarray):
            words = words.toarray()
        weights = self.word_weights[self.languages[rows]][:, None]
        if len(self.word_weights) > 1:
            foreign = self.languages[rows][:, None] != self.languages[columns]
            return np.where(foreign, FOREIGN * meaning, meaning + weights * (words - meaning))
        return meaning + weights * (words - meaning)
