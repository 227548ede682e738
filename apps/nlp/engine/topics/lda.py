"""Latent Dirichlet allocation by collapsed Gibbs sampling, in tomotopy."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import tomotopy
from scipy.special import digamma

from ..records import Floats
from .corpus import Corpus
from .model import Tick, TopicModel

PRIORS = ("symmetric", "asymmetric", "learnt")
MOST_TOPICS = 50
STEP = 10
PILOT_ITERATIONS = 50


@dataclass(frozen=True, slots=True)
class Settings:
    """Everything that decides a fit. `alpha` and `eta` are each a number or one of PRIORS."""

    topics: int
    alpha: float | str = "symmetric"
    eta: float | str = "symmetric"
    iterations: int = 150
    seed: int = 0


class Sampler:
    """A chain that can be run on and read at any point. `priors` gives chosen terms their own η for each topic.

    It uses one thread, because tomotopy's results are repeatable only then.
    """

    def __init__(
        self, corpus: Corpus, settings: Settings, tick: Tick | None = None, priors: Mapping[int, Floats] | None = None
    ) -> None:
        self.vocabulary, self.tick, self.sweeps = corpus.vocabulary, tick, 0
        self.eta = _eta(corpus, settings, tick)
        self.chain = tomotopy.LDAModel(
            k=settings.topics, alpha=_alpha(settings).tolist(), eta=float(self.eta.mean()), seed=settings.seed
        )
        self.chain.optim_interval = STEP if settings.alpha == "learnt" else 0
        for text in corpus.texts():
            self.chain.add_doc(text)
        if np.ptp(self.eta) > 0:
            for term in np.unique(corpus.tokens):
                self.chain.set_word_prior(self.vocabulary[term], [float(self.eta[term])] * settings.topics)
        for number, prior in (priors or {}).items():
            self.chain.set_word_prior(self.vocabulary[number], prior.tolist())

    def run_to(self, iterations: int) -> TopicModel:
        while self.sweeps < iterations:
            if self.tick:
                self.tick()
            step = min(STEP, iterations - self.sweeps)
            self.chain.train(step, workers=1)
            self.sweeps += step
        numbers = {word: number for number, word in enumerate(self.vocabulary)}
        used = [numbers[word] for word in self.chain.used_vocabs]
        weights = np.tile(self.eta, (self.chain.k, 1))
        weights[:, used] = [self.chain.get_topic_word_dist(topic, normalize=False) for topic in range(self.chain.k)]
        words = weights / weights.sum(axis=1, keepdims=True)
        return TopicModel(self.vocabulary, words.astype(np.float32), np.array(self.chain.alpha, dtype=np.float32))

    @property
    def sizes(self) -> Floats:
        """The number of tokens in each topic."""
        return np.array(self.chain.get_count_by_topics(), dtype=np.float64)

    @property
    def likelihood(self) -> float:
        return float(self.chain.ll_per_word)


def fit(
    corpus: Corpus,
    settings: Settings,
    tick: Tick | None = None,
    priors: Mapping[int, Floats] | None = None,
) -> TopicModel:
    return Sampler(corpus, settings, tick, priors).run_to(settings.iterations)


def _alpha(settings: Settings) -> Floats:
    count = settings.topics
    if settings.alpha == "asymmetric":
        falling = 1 / (np.arange(1, count + 1) + np.sqrt(count))
        return falling / falling.sum()
    return np.full(count, 1 / count if isinstance(settings.alpha, str) else settings.alpha)


def _eta(corpus: Corpus, settings: Settings, tick: Tick | None) -> Floats:
    size = len(corpus.vocabulary)
    if settings.eta == "learnt":
        return _learnt_eta(corpus, settings, tick)
    if settings.eta == "asymmetric":
        frequency = np.bincount(corpus.tokens, minlength=size) + 1
        return frequency / frequency.mean() / settings.topics
    return np.full(size, 1 / settings.topics if isinstance(settings.eta, str) else settings.eta)


def _learnt_eta(corpus: Corpus, settings: Settings, tick: Tick | None) -> Floats:
    """Minka's fixed point for a Dirichlet prior, on the counts of a short first run: tomotopy learns only α."""
    pilot = Sampler(corpus, replace(settings, eta="symmetric"), tick)
    words, eta = pilot.run_to(PILOT_ITERATIONS).words, pilot.eta
    counts = np.maximum(np.rint(words * (pilot.sizes[:, None] + eta.sum()) - eta), 0)
    for _ in range(20):
        gain = (digamma(counts + eta) - digamma(eta)).sum(axis=0)
        cost = (digamma(counts.sum(axis=1) + eta.sum()) - digamma(eta.sum())).sum()
        eta = np.maximum(eta * gain / cost, 1e-3)
    return eta
