"""Fits topics -> affect -> satisfaction to a set of classes, and says how sure each link is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..records import EMOTIONS, MOODS, SENTIMENTS, Floats, Integers
from . import contingency
from .assessment import assess, interval, resample
from .certainty import LEVELS, judged
from .classes import CLASS_SCORES, Remarks, Satisfaction, aggregate
from .path_model import Block, PathModel
from .pls import Estimate, Estimator, NotEstimable
from .regression import Units, regress, units

AFFECT, SATISFACTION = "affect", "satisfaction"
LEAST_CLASSES = 30
CLASSES_A_PREDICTOR = 5
LEAST_TOPIC_CLASSES = 8


class TooFewClasses(NotEstimable):
    def __init__(self, found: int, needed: int) -> None:
        super().__init__(f"There are {found} classes with ratings and comments, and this model needs {needed}.")
        self.found, self.needed = found, needed


class RareTopics(NotEstimable):
    """`classes` counts those that write of each topic at fault: the reference, or else all the others."""

    def __init__(self, classes: Mapping[str, int], *, reference: bool) -> None:
        super().__init__(f"A topic needs {LEAST_TOPIC_CLASSES} classes that write about it, and these have: {classes}.")
        self.classes, self.reference = classes, reference


class TooAlike(NotEstimable):
    def __init__(self, measure: str, differing: int) -> None:
        super().__init__(f"Only {differing} classes differ in {measure}, and the model needs {LEAST_TOPIC_CLASSES}.")
        self.measure, self.differing = measure, differing


@dataclass(frozen=True, slots=True)
class Options:
    """Shares sum to one, so the model leaves out a reference topic and mood, and the others are read against them.

    The published form has counts and sums, and leaves out only the last topic, which holds all other matters.
    """

    reference_topic: str
    reference_mood: str = "satisfied"
    published: bool = False
    scheme: str = "path"
    samples: int = 2000
    seed: int = 0


def classes_needed(topics: int) -> int:
    """For a model with that many topics besides the reference."""
    return max(LEAST_CLASSES, CLASSES_A_PREDICTOR * topics)


def analyse(
    remarks: Remarks,
    ratings: Sequence[Satisfaction],
    topics: Sequence[str],
    options: Options,
    progress: Callable[[float], None] | None = None,
) -> dict[str, Any]:
    """The whole result as plain JSON. Every class must have a sentence."""
    if len(ratings) < LEAST_CLASSES:
        raise TooFewClasses(len(ratings), LEAST_CLASSES)
    columns = aggregate(remarks, ratings, topics, published=options.published)
    reference = topics[-1] if options.published else options.reference_topic
    writing = {name: int(np.count_nonzero(columns[name])) for name in topics}
    rare = [name for name in topics if writing[name] < LEAST_TOPIC_CLASSES]
    modelled = [name for name in topics if name != reference and name not in rare]
    if not modelled:
        raise RareTopics({name: writing[name] for name in rare if name != reference}, reference=False)
    if reference in rare and not options.published:
        raise RareTopics({reference: writing[reference]}, reference=True)
    if len(ratings) < classes_needed(len(modelled)):
        raise TooFewClasses(len(ratings), classes_needed(len(modelled)))
    moods = [name for name in MOODS if options.published or name != options.reference_mood]
    model, steady = _model(columns, modelled, moods, options.scheme)
    estimator = Estimator(model)
    table = np.column_stack([columns[name] for name in model.indicators]).astype(float)
    estimate = estimator.fit(table)
    draws = resample(estimator, table, samples=options.samples, seed=options.seed, tick=progress)
    qualities = np.array([list(CLASS_SCORES).index(rating.quality) for rating in ratings])
    modules = np.unique([rating.module for rating in ratings], return_inverse=True)[1]
    counted = units(modules)
    return {
        "classes": len(ratings),
        "modules": int(modules.max()) + 1,
        "sentences": len(remarks.classes),
        "counts": dict(zip(topics, np.bincount(remarks.topics, minlength=len(topics)).tolist(), strict=True)),
        "reference_topic": None if options.published else reference,
        "reference_mood": None if options.published else options.reference_mood,
        "left_out": [name for name in rare if name != reference] + steady,
        "blocks": {block.name: list(block.indicators) for block in model.blocks},
        "model": assess(estimator, table, estimate, draws),
        "findings": _findings(columns, modelled, counted, estimate, draws),
        "tables": _tables(remarks, qualities, counted, topics),
    }


def _model(
    columns: Mapping[str, Floats], topics: Sequence[str], moods: Sequence[str], scheme: str
) -> tuple[PathModel, list[str]]:
    """The model, and the indicators that it leaves out because they tell hardly any classes apart."""

    def varies(name: str) -> bool:
        # Where every sentence is plainly good or bad, emotion only repeats sentiment.
        repeats = name == "emotion" and not _varies(columns[name] - columns["sentiment"])
        return _varies(columns[name]) and not repeats

    for name in ("rating", "sentiment"):
        if not varies(name):
            raise TooAlike(name, _differing(columns[name]))
    steady = [name for name in ("emotion", *moods, "quality") if not varies(name)]
    affect = tuple(name for name in ("sentiment", "emotion", *moods) if name not in steady)
    rated = tuple(name for name in ("rating", "quality") if name not in steady)
    blocks = (
        *(Block(name, (name,), "B") for name in topics),
        Block(AFFECT, affect, "B", anchor="sentiment"),
        Block(SATISFACTION, rated, "A", anchor="rating"),
    )
    return PathModel(blocks, (*((name, AFFECT) for name in topics), (AFFECT, SATISFACTION)), scheme), steady


def _varies(values: Floats) -> bool:
    return _differing(values) >= LEAST_TOPIC_CLASSES


def _differing(values: Floats) -> int:
    """How many are not the commonest value."""
    return int(len(values) - np.unique(values.round(9), return_counts=True)[1].max())


def _findings(
    columns: Mapping[str, Floats],
    topics: Sequence[str],
    counted: Units,
    estimate: Estimate,
    draws: Sequence[Estimate],
) -> list[dict[str, Any]]:
    """What goes with satisfaction, the surest first.

    The formative weights are chosen to link topics with satisfaction, so they can join a mood that follows a topic
    to another that follows the ratings, and show an effect where there is none. A link therefore counts only if a
    plain regression of the mean rating shows it too. The same weights can hide a real link, so one that only the
    regression shows, and firmly, is reported as "direct".
    """
    plain = regress([columns[name] for name in topics], columns["rating"], *counted)
    plain += regress([columns["sentiment"]], columns["rating"], *counted)
    findings = []
    for block, (name, (slope, p)) in enumerate(zip([*topics, AFFECT], plain, strict=True)):
        effect = float(estimate.total[block, -1])
        drawn = np.array([draw.total[block, -1] for draw in draws])
        certainty = _certainty(effect, drawn, slope, p)
        findings.append({"name": name, "effect": effect, "plain_effect": slope, "plain_p": p, "certainty": certainty})
    return sorted(judged(findings), key=lambda finding: finding["plain_p"])


def _certainty(effect: float, drawn: Floats, slope: float, p: float) -> str:
    """Of a link taken alone."""
    for word, level in LEVELS.items():
        low, high = interval(drawn.astype(np.float64), 1 - level)
        if min(low * effect, high * effect, slope * effect) > 0 and p < level:
            return word
    return "direct" if p < LEVELS["clear"] else "unclear"


def _tables(
    remarks: Remarks, qualities: Integers, counted: Units, topics: Sequence[str]
) -> dict[str, contingency.Table]:
    sentences = Units(*(numbers[remarks.classes] for numbers in counted))
    feelings = {"sentiment": (remarks.sentiments, SENTIMENTS), "emotion": (remarks.emotions, EMOTIONS)}
    against = {"quality": (qualities[remarks.classes], list(CLASS_SCORES)), "topic": (remarks.topics, list(topics))}
    tables = {
        f"{feeling}_by_{other}": contingency.table(rows, columns, sentences, row_names, column_names)
        for other, (columns, column_names) in against.items()
        for feeling, (rows, row_names) in feelings.items()
    }
    return contingency.corrected(tables)
