"""Statements in an order that depends on their text alone, so that the order of rows changes no result."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..records import Statement
from ..text import digest, fold

Floats = NDArray[np.float32]
Positions = NDArray[np.intp]

NOUNS = ("NOUN", "PROPN")
_WORD = re.compile(r"\w+")


@lru_cache(maxsize=4096)
def wording(text: str) -> str:
    """What two sentences share when they differ only in capitals, accents and punctuation."""
    return " ".join(_WORD.findall(fold(text))) or text


def carelessness(text: str) -> tuple[bool, bool]:
    """Orders the spellings of one wording: without needless capitals and with accents first."""
    return text.isupper(), text.lower().replace("ς", "σ") == fold(text)


def tags(statement: Statement) -> Sequence[str]:
    """Each term's part of speech. A statement given without them counts every term as a noun."""
    return statement.tags or ("NOUN",) * len(statement.terms)


def hash_order(statements: Sequence[Statement], purposes: Sequence[str]) -> list[int]:
    def key(position: int) -> tuple[object, ...]:
        s = statements[position]
        # One text can be read in two ways, in another batch or another language.
        reading = s.language, s.sentiment, s.suggestion, s.positive, s.terms, s.vector[-16:].tobytes()
        return digest(s.text), purposes[position], reading

    return sorted(range(len(statements)), key=key)


def spread(count: int, limit: int) -> Positions:
    """At most `limit` of `count` positions, evenly spaced: over a hash order, a repeatable fair sample."""
    return np.arange(count) if count <= limit else np.arange(limit) * count // limit


@dataclass(frozen=True, slots=True)
class Corpus:
    """The distinct sentences, called points, in hash order.

    `copies` holds the input positions behind each, and `purposes` the purpose of the question that it answers.
    """

    statements: Sequence[Statement]
    points: list[Statement]
    copies: list[list[int]]
    purposes: list[str]

    @classmethod
    def of(cls, statements: Sequence[Statement], purpose: str | Sequence[str] = "general") -> "Corpus":
        purposes = [purpose] * len(statements) if isinstance(purpose, str) else purpose
        alike: dict[tuple[str, str], list[int]] = {}
        for position in hash_order(statements, purposes):
            alike.setdefault((wording(statements[position].text), purposes[position]), []).append(position)
        for copies in alike.values():
            if len(copies) > 1:
                copies.sort(key=lambda position: carelessness(statements[position].text))
        points = [statements[copies[0]] for copies in alike.values()]
        return cls(statements, points, list(alike.values()), [asked for _, asked in alike])

    def answers(self) -> list[list[int]]:
        """The points of each answer that has several. A sentence that others wrote too belongs to no one answer."""
        found: dict[tuple[int, str], list[int]] = {}
        for point, copies in enumerate(self.copies):
            if len(copies) == 1:
                found.setdefault((self.points[point].author, self.purposes[point]), []).append(point)
        return [points for points in found.values() if len(points) > 1]

    def positions(self, points: Iterable[int]) -> list[int]:
        return [position for point in points for position in self.copies[point]]

    def students(self, points: Iterable[int]) -> int:
        return len({self.statements[position].author for point in points for position in self.copies[point]})
