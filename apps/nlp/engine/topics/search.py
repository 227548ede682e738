"""Chooses a model's settings by coherence, in three steps: the number of topics, the priors, the iterations."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .coherence import WORDS, associations, c_v
from .corpus import Corpus, restrict
from .lda import PRIORS, Sampler, Settings
from .model import Tick, TopicModel

MOST_TOPICS = 14
ANSWERS_A_TOPIC = 10
# Tuning takes dozens of fits, so a larger corpus is tuned on a sample of this size.
SAMPLE_TERMS = 150_000
CHAINS, HEAT = 4, 50
PRIOR_CHOICES = (*PRIORS, 0.01, 0.31, 0.61, 0.91)
ITERATIONS = (*range(50, 151, 10), 200, 300, 400, 500)
LEVEL = 0.9
# A gap in c_v that is taken for chance, and a gap in mean NPMI that is not.
NOISE, LOOSER = 0.005, 0.02
# A topic that takes this part of this share of the answers is no topic, but what they all have in common.
LARGE_PART, MOST_ANSWERS, PROBED = 0.2, 0.75, 400
# What earlier topics weigh in a fit that continues them, against the text's 1.
LEANING = 2

Progress = Callable[[float], None]


@dataclass(frozen=True, slots=True)
class Trial:
    """One fit. `sound` is false if one topic is all but empty, or is in most answers. Coherence notices neither.

    `association` is the mean NPMI of its leading terms.
    """

    settings: Settings
    coherence: float
    association: float
    sound: bool


@dataclass(frozen=True, slots=True)
class Tuning:
    settings: Settings
    alphas: tuple[Trial, ...]
    etas: tuple[Trial, ...]
    iterations: tuple[Trial, ...]


def quiet(fraction: float) -> None:
    """Progress that nobody watches."""


def sample(corpus: Corpus) -> Corpus:
    """The corpus itself, or a fair sample of a large one."""
    if len(corpus.tokens) <= SAMPLE_TERMS:
        return corpus
    part = next(corpus.parts(SAMPLE_TERMS))
    return restrict(part, [corpus.vocabulary[term] for term in np.flatnonzero(np.bincount(part.tokens) > 1)])


def curve(corpus: Corpus, *, most: int = MOST_TOPICS, seed: int = 0, progress: Progress = quiet) -> list[Trial]:
    """Step one: a fit for each number of topics from two, as far as the answers can bear."""
    corpus = sample(corpus)
    counts = range(2, max(2, min(most, len(corpus) // ANSWERS_A_TOPIC)) + 1)
    return [start(corpus, count, seed=seed, tick=at(progress, step / len(counts))) for step, count in enumerate(counts)]


def start(corpus: Corpus, topics: int, *, seed: int = 0, tick: Tick | None = None) -> Trial:
    """A fit with the default priors. A chain may stick with two topics merged, so the likeliest of a few runs on."""
    chains = []
    for chain in range(CHAINS):
        settings = Settings(topics, seed=seed * CHAINS + chain)
        sampler = Sampler(corpus, settings, tick)
        sampler.run_to(HEAT)
        chains.append((sampler.likelihood, settings, sampler))
    _, settings, sampler = max(chains, key=lambda chain: chain[0])
    return _judge(corpus, settings, sampler)


def levelling_point(trials: Sequence[Trial]) -> Trial:
    """The fewest topics that reach nine tenths of the curve's rise, after which it climbs at under half its pace.

    In short answers c_v also rewards terms that never meet, so fits with a negative association are passed over.
    """
    trials = [trial for trial in trials if trial.sound] or trials
    trials = [trial for trial in trials if trial.association > 0] or trials
    rises = [trial.coherence - trials[0].coherence for trial in trials]
    point = next(i for i, rise in enumerate(rises) if rise >= min(LEVEL * max(rises), max(rises) - NOISE))
    while 0 < point < len(rises) - 1 and rises[point + 1] - rises[point] > rises[point] / point / 2:
        point += 1
    return trials[point]


def refine(corpus: Corpus, settings: Settings, progress: Progress = quiet) -> Tuning:
    """Steps two and three: α, then η, then the iterations."""
    corpus = sample(corpus)
    alphas = _trials(corpus, [replace(settings, alpha=value) for value in PRIOR_CHOICES], part(progress, 0, 0.4))
    settings = _best(alphas)
    etas = _trials(corpus, [replace(settings, eta=value) for value in PRIOR_CHOICES], part(progress, 0.4, 0.8))
    settings = _best(etas)
    sampler = Sampler(corpus, settings, at(progress, 0.8))
    lengths = tuple(_judge(corpus, replace(settings, iterations=count), sampler) for count in ITERATIONS)
    return Tuning(_best(lengths), alphas, etas, lengths)


def final(corpus: Corpus, settings: Settings, progress: Progress = quiet) -> TopicModel:
    """The tuned model of the whole corpus.

    A fresh chain on a large corpus would find other topics than those that were judged, so there the sample's
    counts are its prior, and it starts from them.
    """
    drawn = sample(corpus)
    sampler = Sampler(drawn, settings, at(progress, 0))
    model = sampler.run_to(settings.iterations)
    if drawn is corpus:
        return model
    counts = model.words * (sampler.sizes[:, None] + sampler.eta.sum())
    numbers = {word: number for number, word in enumerate(corpus.vocabulary)}
    priors = {numbers[word]: counts[:, term] for term, word in enumerate(drawn.vocabulary)}
    # The prior holds the tuned η already, so a learnt one needs no second pilot run.
    eta = float(np.median(sampler.eta))
    sampler = Sampler(corpus, replace(settings, eta=eta), priors=priors)
    sampler.tick = lambda: progress(sampler.sweeps / settings.iterations)
    return sampler.run_to(settings.iterations)


def continued(corpus: Corpus, earlier: TopicModel, settings: Settings, progress: Progress = quiet) -> TopicModel:
    """A fit that starts from earlier topics and leans towards them. A fresh chain would find others in like text.

    The earlier model only sorts this corpus's words into topics, and those counts are the prior. So nothing is counted
    from text that has left.
    """
    # A term takes only one prior, so η must be the same for all.
    eta = 1 / settings.topics if isinstance(settings.eta, str) else settings.eta
    numbers = {word: number for number, word in enumerate(corpus.vocabulary)}
    known = [term for term, word in enumerate(earlier.vocabulary) if word in numbers]
    terms = [numbers[earlier.vocabulary[term]] for term in known]
    prior = np.zeros((len(earlier), len(numbers)))
    prior[:, terms] = LEANING * earlier.assigned(restrict(corpus, earlier.vocabulary), at(progress, 0))[:, known]
    sampler = Sampler(corpus, replace(settings, eta=eta), priors={term: eta + prior[:, term] for term in terms})
    sampler.tick = lambda: progress(sampler.sweeps / settings.iterations)
    model = sampler.run_to(settings.iterations)
    # tomotopy reports one draw without its prior, and chance alone would then make like topics unlike. So the prior is
    # added, and each term is scaled back to its occurrences, or a new one would count for less than the rest.
    counts = model.words * (sampler.sizes[:, None] + sampler.eta.sum()) - eta + prior
    counts[:, terms] /= 1 + LEANING
    weights = counts + eta
    return replace(model, words=(weights / weights.sum(axis=1, keepdims=True)).astype(np.float32))


def part(progress: Progress, low: float, high: float) -> Progress:
    """Progress through a stretch of a longer job."""
    return lambda fraction: progress(low + (high - low) * fraction)


def at(progress: Progress, fraction: float) -> Tick:
    return lambda: progress(fraction)


def _trials(corpus: Corpus, choices: Sequence[Settings], progress: Progress) -> tuple[Trial, ...]:
    trials = []
    for step, settings in enumerate(choices):
        sampler = Sampler(corpus, settings, at(progress, step / len(choices)))
        trials.append(_judge(corpus, settings, sampler))
    return tuple(trials)


def _judge(corpus: Corpus, settings: Settings, sampler: Sampler) -> Trial:
    model = sampler.run_to(settings.iterations)
    npmi, sizes = associations(corpus, model.leading(WORDS)), sampler.sizes
    everywhere = np.quantile(model.mixtures(corpus.part(0, PROBED)), 1 - MOST_ANSWERS, axis=0).max() > LARGE_PART
    sound = sizes.min() >= 0.1 * sizes.mean() and not everywhere
    return Trial(settings, float(c_v(npmi).mean()), float(npmi.mean()), bool(sound))


def _best(trials: Sequence[Trial]) -> Settings:
    """The first choice that is as good as any, so that noise does not displace a default or a shorter run.

    In short answers c_v also rewards terms that never meet, since their NPMI vectors are alike in being negative.
    So fits whose terms are clearly less associated than the best one's are passed over.
    """
    trials = [trial for trial in trials if trial.sound] or trials
    closest = max(trial.association for trial in trials)
    trials = [trial for trial in trials if trial.association >= closest - LOOSER]
    peak = max(trial.coherence for trial in trials)
    return next(trial.settings for trial in trials if trial.coherence >= peak - NOISE)
