"""What the matcher sees: a row for each clause, which knows the question and the sentence before."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .. import shipped
from ..encoder.runtime import WIDTH
from ..records import PURPOSES, Floats, Integers, Vectors
from ..vectors import matters


@dataclass(frozen=True, slots=True)
class InContext:
    """A sentence's vector, those of its clauses if it has several, and that of the sentence before it, if any."""

    vector: Vectors
    clauses: Vectors
    purpose: str
    before: Vectors | None = None


@dataclass(frozen=True, slots=True)
class ClauseRows:
    """A row holds the clause as the tuned network describes it, its sentence's matter, its sides, and a one.

    The shipped points need only the first. The rest serve points that the network never learnt. A side is zero if
    the clause more likely takes it than not, and otherwise the log of its odds. `starts` has each sentence's first row.
    """

    rows: Floats
    starts: Integers

    @classmethod
    def of(cls, sentences: Sequence[InContext]) -> "ClauseRows":
        weights = shipped.arrays("points")
        own = [each.clauses if len(each.clauses) else each.vector[None, :WIDTH] for each in sentences]
        clauses, sizes = np.concatenate(own, dtype=np.float32), np.array([len(each) for each in own])
        vectors = np.array([each.vector for each in sentences])
        nothing = np.zeros(WIDTH, np.float16)
        before = np.array([nothing if each.before is None else each.before[:WIDTH] for each in sentences], np.float32)
        purposes = [PURPOSES.index(each.purpose) for each in sentences]

        context = before @ weights["before"] + weights["purposes"][purposes]
        described = clauses @ weights["clause"] + context.repeat(sizes, axis=0)
        setting = vectors[:, WIDTH:].astype(np.float32) @ weights["sides"][WIDTH:] + weights["asked_sides"][purposes]
        keep, neither, change = (clauses @ weights["sides"][:WIDTH] + setting.repeat(sizes, axis=0)).T
        sides = np.column_stack([keep - np.logaddexp(neither, change), change - np.logaddexp(neither, keep)])
        parts = described.clip(0), matters(vectors).repeat(sizes, axis=0), sides.clip(max=0), np.ones((len(sides), 1))
        return cls(np.hstack(parts, dtype=np.float32), sizes.cumsum() - sizes)

    def odds(self, columns: Floats) -> tuple[Floats, Floats]:
        """Of each point in each clause, and in each sentence, whose odds are the sum of its clauses'."""
        odds = np.exp((self.rows @ columns).clip(-40, 40))
        return odds, np.add.reduceat(odds, self.starts)


def column(
    *, described: float = 0, matter: Floats | float = 0, keep: float = 0, change: float = 0, bias: float = 0
) -> Floats:
    """A value for each element of a row."""
    units = len(shipped.arrays("points")["points"])
    return np.hstack([np.full(units, described), np.broadcast_to(matter, WIDTH), keep, change, bias], dtype=np.float32)
