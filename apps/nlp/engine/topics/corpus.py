"""Answers as one flat array of term numbers, without duplicates or uninformative terms."""

from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..records import EngineError, Integers, Sentence, showable
from ..text import fold

# A term that occurs once, or in nearly every answer, tells no topics apart.
LEAST_COUNT = 2
MOST_SHARE = 0.95
LEAST = {"answers": 50, "terms": 200, "vocabulary": 12}
SOUND = {"answers": 500, "terms": 5000}


class TooLittleText(EngineError):
    """Topics of so little text would be noise."""


class Shortfall(NamedTuple):
    what: str
    found: int
    least: int

    def __str__(self) -> str:
        names = {"answers": "different answers", "terms": "usable words", "vocabulary": "different usable words"}
        return f"{self.found} {names[self.what]}, where it takes {self.least}"


def shortfalls(sizes: Mapping[str, int], limits: Mapping[str, int]) -> list[Shortfall]:
    return [Shortfall(what, sizes[what], least) for what, least in limits.items() if sizes[what] < least]


@dataclass(frozen=True, slots=True)
class Document:
    """A masked answer, and the terms of each of its sentences."""

    text: str
    sentences: Sequence[Sequence[str]]


@dataclass(frozen=True, slots=True)
class Corpus:
    """Answer i is `tokens[offsets[i]:offsets[i + 1]]`, and was document `sources[i]` of the input.

    Answers stand in the order of their text's hash, so the first n are a fair sample and the input's order changes
    nothing. `joined[t]` says that token t follows token t - 1 in one sentence with no term dropped between them.
    """

    vocabulary: tuple[str, ...]
    tokens: Integers
    joined: NDArray[np.bool_]
    offsets: Integers
    sources: Integers
    duplicates: int = 0
    empty: int = 0

    def __len__(self) -> int:
        return len(self.sources)

    @property
    def owners(self) -> Integers:
        """The answer of each token."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))

    def short_of(self, limits: Mapping[str, int]) -> list[Shortfall]:
        """Under LEAST no topics are fitted. Under SOUND they would change much with a few other answers."""
        return shortfalls({"answers": len(self), "terms": len(self.tokens), "vocabulary": len(self.vocabulary)}, limits)

    def require_enough(self) -> None:
        if missed := self.short_of(LEAST):
            raise TooLittleText(f"There is too little text for topics to mean anything: {'; '.join(map(str, missed))}.")

    def texts(self) -> Iterator[list[str]]:
        words = np.array(self.vocabulary, dtype=object)
        for start, end in pairwise(self.offsets.tolist()):
            yield words[self.tokens[start:end]].tolist()

    def part(self, first: int, last: int) -> "Corpus":
        last = min(last, len(self))
        start, end = self.offsets[first], self.offsets[last]
        return replace(
            self,
            tokens=self.tokens[start:end],
            joined=self.joined[start:end],
            offsets=self.offsets[first : last + 1] - start,
            sources=self.sources[first:last],
        )

    def parts(self, tokens: int) -> Iterator["Corpus"]:
        """Runs of whole answers of about that many tokens, which bound the memory of a pass over the corpus."""
        first = 0
        while first < len(self):
            last = max(first + 1, int(np.searchsorted(self.offsets, self.offsets[first] + tokens)))
            yield self.part(first, last)
            first = last

    def counts(self) -> csr_array:
        """The answer-by-term matrix."""
        ones = np.ones(len(self.tokens), dtype=np.float32)
        matrix = csr_array((ones, self.tokens, self.offsets), shape=(len(self), len(self.vocabulary)), copy=True)
        matrix.sum_duplicates()
        return matrix


def prepare(
    documents: Iterable[Document], *, keep: Collection[str] = (), least: int = LEAST_COUNT, distinct: bool = True
) -> Corpus:
    """Reads the documents once. Terms in `keep` stay however rare or common; `distinct` removes repeated answers."""
    raw, hashes = _read(documents)
    order = np.unique(hashes, return_index=True)[1] if distinct else np.argsort(hashes, kind="stable")
    lengths = np.diff(raw.offsets)[order]
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    places = np.repeat(raw.offsets[order] - offsets[:-1], lengths) + np.arange(offsets[-1])
    corpus = Corpus(raw.vocabulary, raw.tokens[places], raw.joined[places], offsets, order, len(raw) - len(order))
    del raw, places
    size = len(corpus.vocabulary)
    occurrences = np.bincount(corpus.tokens, minlength=size)
    answers = np.bincount(corpus.counts().indices, minlength=size)
    kept = (occurrences >= least) & (answers <= MOST_SHARE * len(corpus))
    words = [word for word, ok in zip(corpus.vocabulary, kept, strict=True) if ok or word in keep]
    return restrict(corpus, sorted(words))


def restrict(corpus: Corpus, vocabulary: Sequence[str]) -> Corpus:
    """The corpus in another vocabulary, without the answers that have none of its terms."""
    numbers = {word: number for number, word in enumerate(vocabulary)}
    tokens = np.array([numbers.get(word, -1) for word in corpus.vocabulary], dtype=np.int32)[corpus.tokens]
    known = tokens >= 0
    lengths = np.bincount(corpus.owners[known], minlength=len(corpus))
    return Corpus(
        vocabulary=tuple(vocabulary),
        tokens=tokens[known],
        joined=(corpus.joined & np.roll(known, 1))[known],
        offsets=np.concatenate([[0], np.cumsum(lengths[lengths > 0])]),
        sources=corpus.sources[lengths > 0],
        duplicates=corpus.duplicates,
        empty=corpus.empty + int((lengths == 0).sum()),
    )


def _read(documents: Iterable[Document]) -> tuple[Corpus, NDArray[np.uint64]]:
    numbers: dict[str, int] = {}
    tokens, starts, offsets, hashes = array("i"), array("q"), array("q", [0]), bytearray()
    for document in documents:
        for terms in document.sentences:
            if terms:
                starts.append(len(tokens))
                tokens.extend([numbers.setdefault(term, len(numbers)) for term in terms])
        offsets.append(len(tokens))
        hashes += blake2b(" ".join(fold(document.text).split()).encode(errors="replace"), digest_size=8).digest()
    joined = np.ones(len(tokens), dtype=bool)
    joined[np.asarray(starts, dtype=np.int64)] = False
    corpus = Corpus(tuple(numbers), np.asarray(tokens), joined, np.asarray(offsets), np.arange(len(offsets) - 1))
    return corpus, np.frombuffer(hashes, dtype="<u8")


def document(sentences: Sequence[Sentence]) -> Document:
    """Only masked text, and neither withheld sentences nor those that the rule set drops."""
    used = [one for one, shown in zip(sentences, showable(sentences), strict=True) if shown and not one.dropped]
    return Document(" ".join(sentence.masked for sentence in used), [sentence.terms for sentence in used])
