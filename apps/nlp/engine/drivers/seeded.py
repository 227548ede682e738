"""Seeded LDA: topics that start from named words, and learn the other words that go with them."""

import json
from collections.abc import Collection, Sequence

import numpy as np

from .. import shipped
from ..records import Floats, Integers
from ..text import fold
from ..topics.corpus import Corpus
from ..topics.lda import Settings, fit
from ..topics.model import Tick

ALPHA, ETA = 0.1, 0.05
SEED_WEIGHT = 0.01
ITERATIONS = 200
LEADING_WORDS = 10

# Topics without seeds take in whatever else students write of. With a single one, most of it would spill into the
# named topics, because LDA favours topics of like size.
FREE_TOPICS = 4


def default_seeds(language: str) -> dict[str, list[str]]:
    """The model-written seeds of exam, materials, teacher and labs."""
    topics = json.loads(shipped.text("driver-seeds.json"))
    return {name: words.get(language, []) for name, words in topics.items()}


def assign(
    corpus: Corpus, seeds: Sequence[Collection[str]], *, seed: int = 0, tick: Tick | None = None
) -> tuple[Integers, list[list[str]]]:
    """The likeliest topic of each sentence of the corpus, and each seeded topic's leading words.

    Topic `len(seeds)` is "other matters". A topic none of whose seeds occurs gets no sentence.
    """
    folded = [{fold(word) for word in words} for words in seeds]
    marks = np.array([[fold(term) in words for words in folded] for term in corpus.vocabulary], dtype=bool)
    marks = marks.reshape(len(corpus.vocabulary), len(seeds))
    present = np.flatnonzero(marks.any(axis=0))
    words: list[list[str]] = [[] for _ in seeds]
    if not present.size:
        return np.full(len(corpus), len(seeds)), words
    settings = Settings(len(present) + FREE_TOPICS, ALPHA, ETA, ITERATIONS, seed)
    model = fit(corpus, settings, tick, _priors(corpus, marks[:, present]))
    for topic, leading in zip(present, model.leading(LEADING_WORDS), strict=False):
        words[topic] = [model.vocabulary[term] for term in leading]
    topics = np.append(present, [len(seeds)] * FREE_TOPICS)
    # A sentence that names a topic is about it, even if its other words have a free topic of their own.
    named = np.pad(corpus.counts() @ marks[:, present] > 0, ((0, 0), (0, FREE_TOPICS)))
    return topics[(model.mixtures(corpus, tick) + named).argmax(axis=1)], words


def _priors(corpus: Corpus, marks: np.ndarray) -> dict[int, Floats]:
    """A seed's prior grows with its own frequency, so it holds at any size and a rare seed does not lead its topic."""
    frequency = np.bincount(corpus.tokens, minlength=len(corpus.vocabulary))
    free = np.zeros(FREE_TOPICS, dtype=bool)
    return {
        int(term): np.where(np.append(marks[term], free), 1.0 + frequency[term], ETA * SEED_WEIGHT)
        for term in np.flatnonzero(marks.any(axis=1))
    }
