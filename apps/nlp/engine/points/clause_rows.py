"""What the matcher sees: a row for each clause, which knows the question and the sentence before."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .. import shipped
from ..encoder.runtime import WIDTH
from ..records import PURPOSES, Floats, Integers, Vectors


@dataclass(frozen=True, slots=True)
class InContext:
    """A sentence's vector, those of its clauses if it has several, and that of the sentence before it, if any."""

    vector: Vectors
    clauses: Vectors
    purpose: str
    before: Vectors | None = None


@dataclass(frozen=True, slots=True)
class ClauseRows:
    """A row holds the clause as the tuned network describes it, its sentence's meaning, and a one.

    The shipped points need only the first. The meaning serves matters that the network never learnt.
    `starts` has the first row of each sentence.
    """

    rows: Floats
    starts: Integers

    @classmethod
    def of(cls, sentences: Sequence[InContext]) -> "ClauseRows":
        weights = shipped.arrays("points")
        clauses = [each.clauses if len(each.clauses) else each.vector[None, :WIDTH] for each in sentences]
        sizes = np.array([len(own) for own in clauses])
        nothing = np.zeros(WIDTH, np.float16)
        before = np.array([nothing if each.before is None else each.before[:WIDTH] for each in sentences], np.float32)
        context = before @ weights["before"] + weights["purposes"][[PURPOSES.index(s.purpose) for s in sentences]]
        described = np.concatenate(clauses, dtype=np.float32) @ weights["clause"] + context.repeat(sizes, axis=0)
        meanings = np.array([each.vector[WIDTH:] for each in sentences], np.float32)
        ones = np.ones((len(described), 1), np.float32)
        return cls(np.hstack([described.clip(0), meanings.repeat(sizes, axis=0), ones]), sizes.cumsum() - sizes)

    def odds(self, columns: Floats) -> tuple[Floats, Floats]:
        """Of each point in each clause, and in each sentence, whose odds are the sum of its clauses'."""
        odds = np.exp((self.rows @ columns).clip(-40, 40))
        return odds, np.add.reduceat(odds, self.starts)


def spread(*, described: float, meaning: float, bias: float) -> Floats:
    """A value for each element of a row."""
    return np.repeat([described, meaning, bias], [len(shipped.arrays("points")["points"]), WIDTH, 1])
