"""Statements in an order that depends on their text alone, so that the order of rows changes no result."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..records import Statement
from ..text import digest, fold

Floats = NDArray[np.float32]
Positions = NDArray[np.intp]

NOUNS = ("NOUN", "PROPN")
_WORD = re.compile(r"\w+")


def wording(text: str) -> str:
    """What two sentences share when they differ only in capitals, accents and punctuation."""
    return " ".join(_WORD.findall(fold(text))) or text


def carelessness(text: str) -> tuple[bool, bool]:
    """Orders the spellings of one wording: without needless capitals and with accents first."""
    return text.isupper(), text.lower().replace("ς", "σ") == fold(text)


def tags(statement: Statement) -> Sequence[str]:
    """Each term's part of speech. A statement given without them counts every term as a noun."""
    return statement.tags or ("NOUN",) * len(statement.terms)


def hash_order(statements: Sequence[Statement]) -> list[int]:
    def key(position: int) -> tuple[object, ...]:
        s = statements[position]
        # One text can be read in two ways, in another batch or another language.
        return digest(s.text), s.language, s.sentiment, s.suggestion, s.positive, s.terms, s.vector[-16:].tobytes()

    return sorted(range(len(statements)), key=key)


def spread(count: int, limit: int) -> Positions:
    """At most `limit` of `count` positions, evenly spaced: over a hash order, a repeatable fair sample."""
    return np.arange(count) if count <= limit else np.arange(limit) * count // limit


@dataclass(frozen=True, slots=True)
class Corpus:
    """The distinct sentences, called points, in hash order. `copies` holds the input positions behind each."""

    statements: Sequence[Statement]
    points: list[Statement]
    copies: list[list[int]]

    @classmethod
    def of(cls, statements: Sequence[Statement]) -> "Corpus":
        alike: dict[str, list[int]] = {}
        for position in hash_order(statements):
            alike.setdefault(wording(statements[position].text), []).append(position)
        for copies in alike.values():
            if len(copies) > 1:
                copies.sort(key=lambda position: carelessness(statements[position].text))
        return cls(statements, [statements[copies[0]] for copies in alike.values()], list(alike.values()))

    def positions(self, points: Iterable[int]) -> list[int]:
        return [position for point in points for position in self.copies[point]]

    def students(self, points: Iterable[int]) -> int:
        return len({self.statements[position].author for point in points for position in self.copies[point]})
