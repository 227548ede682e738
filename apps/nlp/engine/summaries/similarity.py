"""How alike two sentences are: by their lemmas, by their meaning, or by both."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse

from ..records import Statement
from ..text import fold
from .corpus import NOUNS, Corpus, Floats, Positions, tags
from .wordlists import POINTING, VAGUE, among, stem

EMBEDDING = 384
NOT_A_NOUN = 0.6
MANNER_FILE = Path(__file__).parents[1] / "data" / "heads" / "manner.npy"
# The encoder tells matters apart less well in Greek. There words count for more, and so does the codebook: an aspect
# is one more word, which "the book" and "the notes" may share.
WORD_WEIGHT, GREEK_WORD_WEIGHT = 0.4, 0.55
ASPECT, GREEK_ASPECT = 0.6, 1.4
# A longer answer ranges over many matters.
SHORT_ANSWER = 4
DENSE = 200
BLOCK = 10_000
# Sentences in two languages share no lemma, so meaning alone decides, scaled to compare with pairs in one language.
FOREIGN = 0.82


def unit(rows: Floats) -> Floats:
    return rows / np.maximum(np.sqrt(np.einsum("...i,...i", rows, rows))[..., None], np.float32(1e-6))


def _blocks(rows: Floats) -> list[Floats]:
    """Views to work on in place: each temporary copy of a large university's embeddings takes 200 MB."""
    return [rows[start : start + BLOCK] for start in range(0, len(rows), BLOCK)]


def embeddings(statements: Sequence[Statement]) -> Floats:
    rows = np.array([statement.vector[-EMBEDDING:] for statement in statements], dtype=np.float32)
    for block in _blocks(rows):
        block[:] = unit(block)
    return rows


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


def _stems(statement: Statement) -> dict[str, float]:
    """The stems that can name a matter, which "liked" cannot. A noun weighs one."""
    vague = VAGUE.get(statement.language, ())
    return {
        stem(folded): 1 if tag in NOUNS else NOT_A_NOUN
        for term, tag in zip(statement.terms, tags(statement), strict=True)
        if (folded := fold(term)) not in vague
    }


def _tf_idf(points: Sequence[Statement], stems: Sequence[dict[str, float]]) -> sparse.csr_array | Floats:
    """Unit rows over stems and aspects. For a class's few sentences, sparse arithmetic is all overhead."""
    vocabulary: dict[str, int] = {}
    columns: list[int] = []
    values: list[float] = []
    starts = [0]
    for point, own in zip(points, stems, strict=True):
        row = own | {f"[{aspect}]": GREEK_ASPECT if point.language == "el" else ASPECT for aspect in point.aspects}
        columns += [vocabulary.setdefault(word, len(vocabulary)) for word in row]
        values += row.values()
        starts.append(len(columns))
    count, indices = len(points), np.array(columns, dtype=np.intp)
    weights = np.array(values) * (np.log((1 + count) / (1 + np.bincount(indices)))[indices] + 1)
    rows = np.repeat(np.arange(count), np.diff(starts))
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    shape = count, max(1, len(vocabulary))
    if count > DENSE:
        return sparse.csr_array((weights.astype(np.float32), indices, starts), shape=shape)
    words = np.zeros(shape, dtype=np.float32)
    words[rows, indices] = weights
    return words


@cache
def _manner() -> Floats:
    """The directions in which "I liked X", "X was confusing" and "fix X" differ, from training/manner.py."""
    return np.load(MANNER_FILE).astype(np.float32)


def _matter(plain: Floats) -> Floats:
    """Embeddings less what all the comments share, and less the manner in which they are put."""
    # The mean of a handful is mostly the handful itself, and removing it all would set like against like.
    rows = plain - plain.sum(axis=0) / (len(plain) + 4)
    for block in _blocks(rows):
        block -= block @ _manner().T @ _manner()
        block[:] = unit(block)
    return rows


def _points_back(point: Statement, stems: dict[str, float]) -> bool:
    """Whether a sentence takes its matter from the one before, as "It went by really fast" does."""
    nouns = sum(weight == 1 for weight in stems.values())
    return not stems or (nouns < 2 and among(fold(point.text.partition(" ")[0]), POINTING, point.language))


def _context(corpus: Corpus, stems: Sequence[dict[str, float]], alike: Floats) -> Floats:
    """Weights that mix each sentence which only points back with the most alike of its answer's other sentences."""
    mix = np.eye(len(stems), dtype=np.float32)
    for answer in corpus.answers():
        leaning = [point for point in answer if _points_back(corpus.points[point], stems[point])]
        others = np.array([point for point in answer if point not in leaning])
        if leaning and len(others) and len(answer) <= SHORT_ANSWER:
            mix[leaning, others[alike[leaning][:, others].argmax(axis=1)]] = 1
    return mix


@dataclass(frozen=True, slots=True)
class Space:
    """Sentences placed by meaning and by words. `plain` holds the embeddings, and `meaning` their matter."""

    plain: Floats
    meaning: Floats
    words: sparse.csr_array | Floats
    languages: Positions
    word_weights: Floats
    stems: list[dict[str, float]]

    @classmethod
    def of(cls, corpus: Corpus) -> "Space":
        points = corpus.points
        plain, stems = embeddings(points), [_stems(point) for point in points]
        meaning, words = _matter(plain), _tf_idf(points, stems)
        # Among many sentences, each has enough neighbours without the help of its answer.
        if isinstance(words, np.ndarray) and corpus.answers():
            mix = _context(corpus, stems, meaning @ meaning.T)
            meaning, words = unit(mix @ meaning), unit(mix @ words)
        codes = sorted({point.language for point in points})
        languages = np.array([codes.index(point.language) for point in points])
        weights = np.array([GREEK_WORD_WEIGHT if code == "el" else WORD_WEIGHT for code in codes], dtype=np.float32)
        return cls(plain, meaning, words, languages, weights, stems)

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
