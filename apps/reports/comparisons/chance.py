"""Estimates with their 95% intervals, and whether a gap between two of them may be chance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

from apps.surveys import ratings
from apps.surveys.ratings import Counts

LEVEL = 0.05
Z = NormalDist().inv_cdf(1 - LEVEL / 2)


@dataclass(frozen=True, slots=True)
class Estimate:
    """A mean on a scale of `points` numbered from `first` or, where there are none, a share of commenting students.

    Where students cannot be told apart, comments are `counted` in their place.
    """

    value: float
    low: float
    high: float
    students: int
    # For a mean, the answers on each point; for a share, the students who did not and who did.
    counts: tuple[int, ...]
    points: int = 0
    first: int = 1
    counted: str = "students"


def mean(counts: Counts, students: int) -> Estimate | None:
    value, points = counts.mean, len(counts.points)
    if value is None:
        return None
    margin = ratings.margin(counts.sd, students, points) or points
    low, high = max(counts.first, value - margin), min(counts.first + points - 1, value + margin)
    return Estimate(value, low, high, students, counts.points, points, counts.first)


def share(did: int, students: int, counted: str = "students") -> Estimate | None:
    """With Wilson's interval, which stays honest for few students and for shares near none or all."""
    if not students:
        return None
    centre = (did + Z**2 / 2) / (students + Z**2)
    margin = Z * math.sqrt(did * (students - did) / students + Z**2 / 4) / (students + Z**2)
    low, high = max(0, centre - margin), min(1, centre + margin)
    return Estimate(did / students, low, high, students, (students - did, did), counted=counted)


def _variance(estimate: Estimate) -> float:
    """Of the mean, as `ratings.margin` reckons it."""
    from scipy.special import stdtrit

    margin = ratings.margin(Counts(estimate.counts).sd, estimate.students, estimate.points) or 0
    return (margin / float(stdtrit(estimate.students - 1, 1 - LEVEL / 2))) ** 2


def _two_sided(t: float, freedom: float) -> float:
    from scipy.special import stdtr

    return float(2 * stdtr(freedom, -abs(t)))


def p_of_level(estimate: Estimate, level: float) -> float:
    if estimate.students < 2:
        return 1
    return _two_sided((estimate.value - level) / math.sqrt(_variance(estimate)), estimate.students - 1)


def p_of_gap(a: Estimate, b: Estimate) -> float:
    """Welch's test for means; for shares, the test of two proportions with Yates's correction."""
    if min(a.students, b.students) < 2:
        return 1
    if a.points:
        first, second = _variance(a), _variance(b)
        freedom = (first + second) ** 2 / (first**2 / (a.students - 1) + second**2 / (b.students - 1))
        return _two_sided((a.value - b.value) / math.sqrt(first + second), freedom)
    pooled, scale = (a.counts[1] + b.counts[1]) / (a.students + b.students), 1 / a.students + 1 / b.students
    gap = abs(a.value - b.value) - scale / 2
    return 2 * NormalDist().cdf(-gap / math.sqrt(pooled * (1 - pooled) * scale)) if gap > 0 else 1


def corrected(ps: Sequence[float]) -> list[float]:
    """Each p as it counts among so many, by Benjamini and Hochberg's rule."""
    from scipy.stats import false_discovery_control

    return [float(p) for p in false_discovery_control([*map(float, ps)])] if ps else []
