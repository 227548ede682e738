"""What a person needs to read a model's topics."""

from dataclasses import dataclass

import numpy as np

from ..records import Floats, Integers
from .coherence import WORDS, coherences
from .corpus import Corpus
from .distances import jensen_shannon, plane
from .model import Tick, TopicModel
from .phrases import Phrase, Phrases

LEADING_WORDS = 30
LEADING_PHRASES = 15
TYPICAL = 20
LONGEST_TYPICAL = 40


@dataclass(frozen=True, slots=True)
class Topic:
    """`share` is the topic's mean part of an answer, and `answers` counts those in which it is the largest part."""

    words: dict[str, float]
    share: float
    answers: int
    coherence: float
    point: tuple[float, float]
    bigrams: list[Phrase]
    trigrams: list[Phrase]
    typical: list[int]


@dataclass(frozen=True, slots=True)
class Description:
    """The model, its topics in the same order, and each answer's main topic."""

    model: TopicModel
    topics: list[Topic]
    main: Integers

    @property
    def coherence(self) -> float:
        return float(np.mean([topic.coherence for topic in self.topics]))


def describe(
    corpus: Corpus,
    model: TopicModel,
    tick: Tick | None = None,
    *,
    frozen: bool = False,
    with_filler: Corpus | None = None,
) -> Description:
    """The largest topic comes first, unless the model is `frozen` and its topics must keep their numbers."""
    mixtures = model.mixtures(corpus, tick)
    if not frozen:
        order = np.argsort(-mixtures.mean(axis=0, dtype=np.float64), kind="stable")
        model, mixtures = model.reordered(order), mixtures[:, order]
    main, leading = mixtures.argmax(axis=1), model.leading(LEADING_WORDS)
    scores = coherences(corpus, leading[:, :WORDS])
    points = plane(jensen_shannon(model.words))
    bigrams, trigrams = (
        list(Phrases(corpus, size, with_filler).by_group(main, len(model), LEADING_PHRASES)) for size in (2, 3)
    )
    topics = [
        Topic(
            words={model.vocabulary[term]: float(model.words[k, term]) for term in leading[k]},
            share=float(mixtures[:, k].mean(dtype=np.float64)),
            answers=int((main == k).sum()),
            coherence=float(scores[k]),
            point=(float(points[k, 0]), float(points[k, 1])),
            bigrams=bigrams[k],
            trigrams=trigrams[k],
            typical=_typical(corpus, mixtures[:, k], leading[k, :WORDS], np.flatnonzero(main == k)),
        )
        for k in range(len(model))
    ]
    return Description(model, topics, main)


def _typical(corpus: Corpus, parts: Floats, leading: Integers, members: Integers) -> list[int]:
    """Answers that are mostly about the topic, in its leading words. Nobody reads an essay as an example."""
    lengths = np.diff(corpus.offsets)[members]
    hits = np.add.reduceat(np.isin(corpus.tokens, leading), corpus.offsets[:-1], dtype=np.int32)[members]
    scores = parts[members] * (hits + 0.1) / (hits + 2) * np.minimum(1, LONGEST_TYPICAL / lengths) ** 0.5
    return members[np.argsort(-scores, kind="stable")[:TYPICAL]].tolist()
