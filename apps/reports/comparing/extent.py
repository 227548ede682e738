"""Whether enough of a year or term has results for it to stand for several modules together.

Only the catalogue and the offerings that the reader may see are counted, so the answer tells nothing of the others.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil
from typing import NamedTuple

# Over a half, so that one of two like terms is not taken for the year.
ENOUGH = Fraction(2, 3)
# However steady from year to year, so few of the catalogue's offerings are not the whole.
TOO_FEW = Fraction(1, 5)


class Offerings(NamedTuple):
    """How many have results, and how many the catalogue has."""

    shown: int
    listed: int


class Extent(NamedTuple):
    shown: int
    expected: int
    stands: bool


def extents(years: Sequence[Offerings]) -> list[Extent]:
    """Of successive years, or of the same term in each.

    The catalogue alone would not do: it may not have the new year's offerings yet, and it lists modules that never
    have enough responses. So each year is held against the last that stood. A programme may also shrink, or never have
    had results for most modules, so two years running that are alike both stand.
    """
    found, usual = [], None
    for place, year in enumerate(years):
        expected = _expected(year, usual)
        stands = year.shown > 0 and year.shown >= ENOUGH * expected
        # One offering never takes over from a year that stood with more.
        lone = usual is not None and year.shown == 1
        if not (stands or lone) and any(_alike(year, other) for other in _neighbours(years, place)):
            expected, stands = Fraction(year.shown), True
        found.append(Extent(year.shown, max(ceil(expected), year.shown), stands))
        usual = year if stands else usual
    return found


def _expected(year: Offerings, usual: Offerings | None) -> Fraction:
    if usual is None:
        return Fraction(year.listed)
    return Fraction(usual.shown * max(year.listed, usual.listed), usual.listed)


def _neighbours(years: Sequence[Offerings], place: int) -> list[Offerings]:
    return [years[other] for other in (place - 1, place + 1) if 0 <= other < len(years)]


def _alike(one: Offerings, other: Offerings) -> bool:
    if any(year.shown <= TOO_FEW * year.listed for year in (one, other)):
        return False
    return all(a.shown >= ENOUGH * _expected(a, b) for a, b in ((one, other), (other, one)))
