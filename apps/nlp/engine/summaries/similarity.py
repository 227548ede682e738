"""How alike two sentences are: by their lemmas, by their meaning, or by both."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy import sparse

from ..encoder.runtime import WIDTH
from ..records import LANGUAGES, Floats, Integers, Statement
from ..text import fold
from ..vectors import matters, unit
from ..words.word_tables import table

WORD_WEIGHT = 0.4
# What a lemma shares with its relatives, so that "recursion" meets "recursive".
STEM = 6
BLOCK = 10_000


def embeddings(statements: Sequence[Statement]) -> Floats:
    rows = np.array([statement.vector[-WIDTH:] for statement in statements], dtype=np.float32)
    # In place, since each temporary copy of a large university's embeddings takes 200 MB.
    for start in range(0, len(rows), BLOCK):
        rows[start : start + BLOCK] = unit(rows[start : start + BLOCK])
    return rows


def _rows(texts: Iterable[Mapping[str, float]]) -> sparse.csr_array:
    vocabulary: dict[str, int] = {}
    columns: list[int] = []
    weights: list[float] = []
    starts = [0]
    for words in texts:
        columns += [vocabulary.setdefault(word, len(vocabulary)) for word in words]
        weights += words.values()
        starts.append(len(columns))
    shape = len(starts) - 1, max(1, len(vocabulary))
    return sparse.csr_array((np.array(weights, np.float32), columns, starts), shape=shape)


def word_sets(texts: Iterable[Iterable[str]]) -> sparse.csr_array:
    """One row per text, with a one for each of its distinct words."""
    return _rows(dict.fromkeys(words, 1) for words in texts)


def jaccard(rows: sparse.csr_array, columns: sparse.csr_array) -> np.ndarray:
    """Shared lemmas over all lemmas, for each pair. Two sentences without any lemma share nothing."""
    shared = (rows @ columns.T).toarray().astype(np.float64)
    either = np.diff(rows.indptr)[:, None] + np.diff(columns.indptr) - shared
    return shared / np.maximum(either, 1)


def stem(word: str) -> str:
    return fold(word)[:STEM]


def _rarities(sentence: Statement) -> dict[str, float]:
    """Each lemma's stem, and how rare the word is in course comments, from 0 to 1."""
    listed = table("rarity", sentence.language) if sentence.language in LANGUAGES else {}
    pairs = zip(sentence.terms, sentence.forms, strict=True)
    return {stem(term): float(listed.get(stem(form), 1)) for term, form in pairs}


class Space:
    """Sentences placed by their meaning and by their words, of which the rare ones count most."""

    def __init__(self, sentences: Sequence[Statement]) -> None:
        blocks = (sentences[start : start + BLOCK] for start in range(0, len(sentences), BLOCK))
        self._meanings = np.vstack([matters(np.array([each.vector for each in block])) for block in blocks])
        self._languages = np.unique([sentence.language for sentence in sentences], return_inverse=True)[1]
        words = _rows(map(_rarities, sentences))
        words.data /= np.sqrt((words * words).sum(axis=1)).repeat(np.diff(words.indptr))
        self._words = words

    def between(self, rows: Integers, columns: Integers) -> Floats:
        meaning = self._meanings[rows] @ self._meanings[columns].T
        words = (self._words[rows] @ self._words[columns].T).toarray()
        # Sentences in two languages share no lemma, so their meaning stands in for their words, at a discount.
        words = np.where(self._languages[rows][:, None] == self._languages[columns], words, meaning.clip(0) ** 2)
        return (meaning + WORD_WEIGHT * (words - meaning)).round(4)
