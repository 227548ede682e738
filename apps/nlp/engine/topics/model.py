"""A fitted topic model as plain arrays: what is stored, frozen and applied to later answers."""

from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from zipfile import BadZipFile

import numpy as np

from ..records import EngineError, Floats, Integers
from .corpus import Corpus

FORMAT = 1
ROUNDS = 15
PART = 100_000

# Called now and then during long work, which it stops by raising.
Tick = Callable[[], None]


@dataclass(frozen=True, slots=True)
class TopicModel:
    """`words[k]` is topic k's distribution over the vocabulary, and `alpha` the prior on an answer's topics."""

    vocabulary: tuple[str, ...]
    words: Floats
    alpha: Floats

    def __len__(self) -> int:
        return len(self.words)

    def leading(self, count: int) -> Integers:
        """The numbers of each topic's likeliest terms."""
        return np.argsort(-self.words, axis=1, kind="stable")[:, :count]

    def reordered(self, order: Integers) -> "TopicModel":
        return TopicModel(self.vocabulary, self.words[order], self.alpha[order])

    def without(self, erased: Callable[[str], bool]) -> "TopicModel":
        kept = [number for number, word in enumerate(self.vocabulary) if not erased(word)]
        words = self.words[:, kept]
        vocabulary = tuple(self.vocabulary[number] for number in kept)
        return TopicModel(vocabulary, words / words.sum(axis=1, keepdims=True), self.alpha)

    def mixtures(self, corpus: Corpus, tick: Tick | None = None) -> Floats:
        """The share of each answer's terms that each topic accounts for.

        This is expectation-maximisation with the topics held still. Unlike sampling, it gives an answer the same
        mixture whenever it is read, so a frozen model counts every year alike.
        """
        if corpus.vocabulary != self.vocabulary:
            raise ValueError("Restrict the corpus to the model's vocabulary first.")
        by_term = np.ascontiguousarray(self.words.T, dtype=np.float32)
        mixtures = [np.zeros((0, len(self)), dtype=np.float32)]
        for part in corpus.parts(PART):
            if tick:
                tick()
            mixtures.append(self._mix(part, by_term))
        return np.concatenate(mixtures)

    def assigned(self, corpus: Corpus, tick: Tick | None = None) -> Floats:
        """For each topic, how many of each term's occurrences in the corpus it accounts for."""
        mixtures, owners = self.mixtures(corpus, tick), corpus.owners

        def weights(topic: int) -> Floats:
            return mixtures[owners, topic] * self.words[topic, corpus.tokens]

        topics = range(len(self))
        total = sum(map(weights, topics))
        return np.array([np.bincount(corpus.tokens, weights(k) / total, len(self.vocabulary)) for k in topics])

    def _mix(self, corpus: Corpus, by_term: Floats) -> Floats:
        counts = corpus.counts()
        ratios = counts.copy()
        terms, distinct = by_term[counts.indices], np.diff(counts.indptr)
        alpha = self.alpha.astype(np.float32)
        expected = np.ones((len(corpus), len(self)), dtype=np.float32)
        for _ in range(ROUNDS):
            weights = expected + alpha
            ratios.data = counts.data / np.einsum("ij,ij->i", np.repeat(weights, distinct, axis=0), terms)
            expected = weights * (ratios @ by_term)
        return expected / expected.sum(axis=1, keepdims=True)

    def to_bytes(self) -> bytes:
        buffer = BytesIO()
        vocabulary = np.frombuffer("\0".join(self.vocabulary).encode(), dtype=np.uint8)
        np.savez_compressed(buffer, format=FORMAT, vocabulary=vocabulary, words=self.words, alpha=self.alpha)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "TopicModel":
        try:
            with np.load(BytesIO(data), allow_pickle=False) as arrays:
                if (found := int(arrays["format"])) != FORMAT:
                    raise EngineError(f"This topic model has format {found}, and Gnomi reads {FORMAT}. Fit it again.")
                text = arrays["vocabulary"].tobytes().decode()
                return cls(tuple(text.split("\0")) if text else (), arrays["words"], arrays["alpha"])
        except (BadZipFile, EOFError, KeyError, ValueError):
            raise EngineError("This is not a topic model, or it is damaged. Fit it again.") from None
