"""Words, bigrams and trigrams, with the answers that hold them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..records import Floats, Integers
from .corpus import Corpus


@dataclass(frozen=True, slots=True)
class Phrase:
    """`answers` are positions in the corpus. `score` is what the phrase was ranked by."""

    text: str
    score: float
    answers: Integers


class Phrases:
    """Every run of `size` terms that stands within a sentence in at least two answers.

    `with_filler` is the corpus before filler was left out. A phrase may then have filler beside its other terms.
    """

    def __init__(self, corpus: Corpus, size: int, with_filler: Corpus | None = None) -> None:
        kept, corpus = corpus, corpus if with_filler is None else with_filler
        self.corpus, self.size = corpus, size
        known = set(kept.vocabulary)
        telling = np.array([word in known for word in corpus.vocabulary], dtype=bool)[corpus.tokens]
        whole = np.ones(max(len(corpus.tokens) - size + 1, 0), dtype=bool)
        tells = telling[: len(whole)].copy()
        for shift in range(1, size):
            whole &= corpus.joined[shift : shift + len(whole)]
            tells |= telling[shift : shift + len(whole)]
        whole &= tells
        # An answer that is all filler has no such phrase, and no position.
        positions = np.cumsum(np.isin(corpus.sources, kept.sources), dtype=np.int32) - 1
        starts = np.flatnonzero(whole).astype(np.int32)
        codes = np.zeros(len(starts), dtype=np.int64)
        for shift in range(size):
            codes = codes * len(corpus.vocabulary) + corpus.tokens[starts + shift]
        order = np.argsort(codes, kind="stable")
        codes, starts = codes[order], starts[order]
        del order
        firsts = np.flatnonzero(np.diff(codes, prepend=-1))
        del codes
        pointers = np.append(firsts, len(starts))
        ones = np.ones(len(starts), dtype=np.float32)
        counts = csr_array((ones, positions[corpus.owners[starts]], pointers), shape=(len(firsts), len(kept)))
        examples = starts[firsts]
        counts.sum_duplicates()
        repeated = np.flatnonzero(np.diff(counts.indptr) > 1)
        self.counts, self.examples = counts[repeated], examples[repeated]

    def leading(self, count: int) -> list[Phrase]:
        """By TF-IDF, summed over the answers: occurrences times the log of all answers over those with the phrase."""
        scores = self.counts.sum(axis=1) * np.log(self.counts.shape[1] / np.diff(self.counts.indptr))
        return [self._phrase(row, scores[row]) for row in np.argsort(-scores, kind="stable")[:count]]

    def starting(self, words: Collection[str]) -> list[Phrase]:
        """Those that begin with one of the words, unranked."""
        terms = [number for number, word in enumerate(self.corpus.vocabulary) if word in words]
        return [self._phrase(int(row), 0) for row in np.flatnonzero(np.isin(self.corpus.tokens[self.examples], terms))]

    def by_group(self, groups: Integers, number: int, count: int) -> Iterator[list[Phrase]]:
        """Each group's commonest phrases. The score is the number of the group's answers that hold the phrase."""
        present = self.counts.sign()
        for group in range(number):
            held: Floats = present @ (groups == group).astype(np.float32)
            rows = np.flatnonzero(held > 1)
            yield [self._phrase(row, held[row]) for row in rows[np.argsort(-held[rows], kind="stable")[:count]]]

    def _phrase(self, row: int, score: float) -> Phrase:
        start = self.examples[row]
        text = " ".join(self.corpus.vocabulary[term] for term in self.corpus.tokens[start : start + self.size])
        answers = self.counts.indices[self.counts.indptr[row] : self.counts.indptr[row + 1]]
        return Phrase(text, float(score), answers.copy())
