"""Learning from an institution: refit the heads to its corrections and ratings, and judge the result on unseen ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..records import SENTIMENTS, EngineError, Floats, Vectors
from ..text import digest, fold
from .heads import Heads
from .linear import Freedom, Inputs

# The least number of labels of one kind, and of those held out, from which a head is refitted.
LEAST_LABELS = 30
LEAST_TESTED = 10
# More rated comments than this add time and memory but no accuracy.
MOST_RATED = 5_000
HEADS = ("sentiment", "suggestion", "non_answer")
_TESTED_SHARE = 1 / 3
# A rating is of the whole course and a comment may be about one part, so it is weaker evidence than a correction.
_RATING_WEIGHT = 0.3
# Narrow, so that a few corrections teach their own words and change little else.
_FREEDOM = Freedom(vector=0.03, purposes=0.3, words=2.0, bias=0.2)


@dataclass(frozen=True, slots=True)
class Correction:
    """A masked sentence, with the labels that a person gave it. Sentences of one student share `author`."""

    vector: Vectors
    text: str
    purpose: str
    author: str = ""
    sentiment: str | None = None
    suggestion: bool | None = None
    non_answer: bool | None = None


@dataclass(frozen=True, slots=True)
class RatedComment:
    """The masked sentences of one answer, and its author's overall rating from 0 (worst) to 1 (best)."""

    vectors: Vectors
    texts: Sequence[str]
    purpose: str
    rating: float
    author: str = ""


@dataclass(frozen=True, slots=True)
class Score:
    """How one head does on the held-out labels, before and after: for all but points, its balanced accuracy."""

    old: float
    new: float
    trained_on: int
    tested_on: int


@dataclass(frozen=True, slots=True)
class Shortfall:
    """Why a head was not tried. `lacks` is labels, trained_on or tested_on, for too few of those, or variety."""

    lacks: str
    labels: int
    trained_on: int
    tested_on: int


def shortfall(labels: int, trained_on: int, tested_on: int, *, varied: bool = True) -> Shortfall | None:
    met = {
        "labels": labels >= LEAST_LABELS,
        "trained_on": trained_on >= LEAST_TESTED,
        "tested_on": tested_on >= LEAST_TESTED,
        "variety": varied,
    }
    return next((Shortfall(name, labels, trained_on, tested_on) for name in met if not met[name]), None)


@dataclass(frozen=True, slots=True)
class Refit:
    """`heads` holds each refitted head that scored better, and the current ones otherwise.

    A head is in `scores` if it was tried, and otherwise in `shortfalls`.
    """

    heads: Heads
    scores: dict[str, Score]
    shortfalls: dict[str, Shortfall] = field(default_factory=dict)

    @property
    def adopt(self) -> bool:
        return any(score.new > score.old for score in self.scores.values())


@dataclass(frozen=True, slots=True)
class _Item:
    """A sentence or a whole comment. `allowed` marks the classes that agree with its label."""

    vectors: Vectors
    texts: Sequence[str]
    purpose: str
    author: str
    allowed: tuple[bool, ...]
    weight: float = 1.0

    @property
    def key(self) -> str:
        return digest(fold(" ".join(self.texts)))


def _corrected(corrections: Sequence[Correction], head: str) -> list[_Item]:
    classes = SENTIMENTS if head == "sentiment" else (False, True)
    items = []
    for row in corrections:
        if (label := getattr(row, head)) is None:
            continue
        if label not in classes:
            raise EngineError(f"A correction has a {head.replace('_', '-')} that is not one of {classes}.")
        allowed = tuple(label == name for name in classes)
        items.append(_Item(row.vector[None], [row.text], row.purpose, row.author, allowed))
    return items


def _rated(comments: Sequence[RatedComment]) -> list[_Item]:
    """As in SETSum, 4 and 5 of five points are positive and the rest are not.

    Only general questions count: a contented student still complains when asked what should change.
    """
    if not all(0 <= row.rating <= 1 for row in comments):
        raise EngineError("A comment's rating must be scaled to lie between 0 and 1.")
    items = [
        _Item(row.vectors, row.texts, row.purpose, row.author, _agreeing(row.rating), _RATING_WEIGHT)
        for row in comments
        if row.purpose == "general" and row.texts
    ]
    return sorted(items, key=lambda item: (item.key, item.allowed))[:MOST_RATED]


def _agreeing(rating: float) -> tuple[bool, ...]:
    return tuple(name in ("neutral", "positive" if rating > 0.6 else "negative") for name in SENTIMENTS)


class _Labelled(Protocol):
    @property
    def key(self) -> str: ...
    @property
    def author(self) -> str: ...


L = TypeVar("L", bound=_Labelled)


def held_out(items: Sequence[L]) -> tuple[list[L], list[L]]:
    """Those to train on and those to test on. By author, or by text without one, so that a label stays on its side."""
    trained: list[L] = []
    tested: list[L] = []
    for item in items:
        lot = int(digest(item.author) if item.author else item.key, 16) / 16**16
        (tested if lot < _TESTED_SHARE else trained).append(item)
    seen = {item.key for item in trained}
    return trained, [item for item in tested if item.key not in seen]


def _inputs(heads: Heads, items: Sequence[_Item]) -> Inputs:
    """A row for each item. A comment is the mean of its sentences, so its logits are the mean of theirs."""
    sizes = np.array([len(item.texts) for item in items])
    if any(item.vectors.shape != (len(item.texts), len(heads.mean)) for item in items):
        raise EngineError("A sentence has no stored vector. Analyse the comments again, then refit.")
    sentences = heads.inputs(
        np.concatenate([item.vectors for item in items]),
        [text for item in items for text in item.texts],
        [item.purpose for item in items for _ in item.texts],
    )
    shares = np.repeat(1 / sizes, sizes).astype(np.float32)
    means = csr_array((shares, np.arange(sizes.sum()), np.concatenate([[0], sizes.cumsum()])))
    return Inputs(means @ sentences.dense, means @ sentences.sparse)


def _said(heads: Heads, name: str, chances: Floats, allowed: NDArray[np.bool_]) -> NDArray[np.intp]:
    if name != "sentiment":
        return (chances[:, 1] >= heads.thresholds[name]).astype(np.intp)
    # Against a rating, neutral is set aside. Otherwise a head could score well by never taking a side.
    polar = np.array([label != "neutral" for label in SENTIMENTS])
    return np.where(allowed.sum(axis=1) > 1, (chances * polar).argmax(axis=1), chances.argmax(axis=1))


def _score(heads: Heads, name: str, inputs: Inputs, items: Sequence[_Item]) -> float:
    """The share that is right, averaged over the labels, so that always giving the commonest one does not win."""
    allowed = np.array([item.allowed for item in items])
    right = allowed[np.arange(len(items)), _said(heads, name, heads.heads[name].chances(inputs), allowed)]
    kinds = np.unique(allowed, axis=0, return_inverse=True)[1].ravel()
    weights = np.array([item.weight for item in items]) / np.bincount(kinds)[kinds]
    return round(float(np.average(right, weights=weights)), 4)


def _refit_head(heads: Heads, name: str, items: Sequence[_Item]) -> tuple[Heads, Score] | Shortfall:
    trained, tested = held_out(sorted(items, key=lambda item: (item.key, item.allowed, item.purpose)))
    # Labels that all say the same would reward a head that says it of everything.
    if lacking := shortfall(len(items), len(trained), len(tested), varied=len({item.allowed for item in tested}) > 1):
        return lacking
    allowed = np.array([item.allowed for item in trained])
    weights = np.array([item.weight for item in trained])
    rated = allowed.sum(axis=1) > 1
    if rated.any():
        # A rated comment teaches positive against negative, and nothing about what is neutral. Most ratings are
        # good, so the two sides are weighted equally.
        side = allowed[rated, 0].astype(np.intp)
        weights[rated] *= len(side) / 2 / np.bincount(side)[side]
    neutral = np.array([label == "neutral" for label in SENTIMENTS])
    aside = rated[:, None] & neutral if name == "sentiment" else None
    head = heads.heads[name].fitted(_inputs(heads, trained), allowed, weights, _FREEDOM, aside)
    # What is scored is what would be stored, rounding included.
    candidate = Heads.from_bytes(replace(heads, heads={**heads.heads, name: head}).to_bytes())
    unseen = _inputs(heads, tested)
    old, new = (_score(version, name, unseen, tested) for version in (heads, candidate))
    return candidate, Score(old, new, len(trained), len(tested))


def refit(heads: Heads, corrections: Sequence[Correction], rated: Sequence[RatedComment] = ()) -> Refit:
    """Refit each head that has enough labels, starting from `heads`. A third of the labels is never trained on."""
    scores, shortfalls = {}, {}
    for name in HEADS:
        items = _corrected(corrections, name) + (_rated(rated) if name == "sentiment" else [])
        result = _refit_head(heads, name, items)
        if isinstance(result, Shortfall):
            shortfalls[name] = result
        else:
            candidate, scores[name] = result
            if scores[name].new > scores[name].old:
                heads = candidate
    return Refit(heads, scores, shortfalls)
