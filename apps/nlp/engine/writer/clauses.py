"""Break sentences into clauses, and read each one's matter, words and direction."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..encoder import runtime
from ..labels.heads import Heads
from ..records import Floats, Labels
from ..text import fold
from ..vectors import unit
from ..words.tagger import SHARED, tag
from .marker_words import ADDITIONS, BREAKS, COMPLAINT, GRAMMAR, NEGATIONS, OPPOSITES, PRAISE, REPORTING, REQUESTS

_WORD = re.compile(r"\w+(?:['’]t\b)?")
_FRAME = (GRAMMAR, REPORTING, BREAKS, REQUESTS, PRAISE, COMPLAINT)
_NEGATION_REACH = 4

Direction = tuple[str, int]


@dataclass(frozen=True, slots=True)
class Word:
    """A content word's meaning by itself and within its sentence, and what it says is so, as (axis, sign)."""

    alone: Floats
    in_place: Floats
    noun: bool
    directions: frozenset[Direction]


@dataclass(frozen=True, slots=True)
class Clause:
    """`valence` runs from -1, a complaint or a request, to 1, praise."""

    meaning: Floats
    words: tuple[Word, ...]
    negated: bool
    request: bool
    valence: float

    @property
    def directions(self) -> frozenset[Direction]:
        return frozenset().union(*(word.directions for word in self.words))


def read(sentence: str) -> list[Clause]:
    """The clauses that have a content word."""
    model = runtime.load()
    words = list(_WORD.finditer(sentence))
    parts = [part for part in _split(words) if any(_is_content(words[position]) for position in part)]
    if not parts:
        return []
    states = model.encode([sentence], [[word.span() for word in words]])[0].states
    tags = tag([word[0] for word in words], states, SHARED)
    alone, in_place = _embedded(model.embed([word[0].lower() for word in words])), _embedded(states)
    texts = [sentence[words[part[0]].start() : words[part[-1]].end()] for part in parts]
    vectors = model.embed(texts)
    labelled = Heads.shipped().label(vectors, texts, ["general"] * len(texts))

    clauses = []
    request = False
    for part, meaning, labels in zip(parts, _embedded(vectors), labelled, strict=True):
        folded = [fold(words[position][0]) for position in part]
        # "They ask for more practice and less theory" asks for both.
        request = (request and folded[0] in ADDITIONS) or any(word in REQUESTS for word in folded)
        content = tuple(
            Word(alone[at], in_place[at], tags[at] in ("NOUN", "PROPN"), _directions(folded, place, request))
            for place, at in enumerate(part)
            if _is_content(words[at])
        )
        valence = -1 if request else _valence(folded, labels)
        clauses.append(Clause(meaning, content, not NEGATIONS.isdisjoint(folded), request, valence))
    return clauses


def _embedded(rows: np.ndarray) -> Floats:
    return unit(rows[..., -runtime.WIDTH :].astype(np.float32))


def _is_content(word: re.Match[str]) -> bool:
    folded = fold(word[0])
    return folded not in NEGATIONS and not any(folded in words for words in _FRAME)


def _split(words: Sequence[re.Match[str]]) -> Iterator[range]:
    start = 0
    for position, word in enumerate(words[1:], 1):
        # Italian "è" (is) folds to "e" (and).
        conjunction = word[0].lower() != "è" and fold(word[0]) in BREAKS
        stop = not set(";.!").isdisjoint(word.string[words[position - 1].end() : word.start()])
        if (conjunction or stop) and any(map(_is_content, words[start:position])):
            yield range(start, position)
            start = position
    yield range(start, len(words))


def _sign(words: Sequence[str], position: int) -> int:
    return 1 if NEGATIONS.isdisjoint(words[max(0, position - _NEGATION_REACH) : position]) else -1


def _valence(words: Sequence[str], labels: Labels) -> float:
    """A verb such as "praise" or "complain" says it outright. Otherwise the sentiment head decides."""
    said = sum(_sign(words, n) * ((w in PRAISE) - (w in COMPLAINT)) for n, w in enumerate(words))
    if said:
        return float(np.sign(said))
    return (2 * labels.positive - 1) * (0.5 if labels.sentiment == "neutral" else 1)


def _directions(words: Sequence[str], position: int, request: bool) -> frozenset[Direction]:
    word = words[position]
    sign = _sign(words, position) * (-1 if request else 1)
    sides = {axis: (word in high) - (word in low) for axis, (high, low) in OPPOSITES.items()}
    return frozenset((axis, side * sign) for axis, side in sides.items() if side)
