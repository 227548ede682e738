"""Which aspects a sentence mentions, praises and criticises. It takes a side only by making a point."""

from collections.abc import Iterable
from typing import NamedTuple

from .library import Library


class Sides(NamedTuple):
    mentioned: list[str]
    praised: list[str]
    criticised: list[str]


class AspectSides:
    def __init__(self, points: Library) -> None:
        self._points = points
        self._with_points = {point.aspect for point in points.values()}

    def of(self, made: Iterable[str], aspects: Iterable[str]) -> Sides:
        """`aspects` are those that the sentence was sorted into. One that has no points takes the sentence's sides."""
        points, aspects = [self._points[point] for point in made], set(aspects)
        sides: dict[str, set[str]] = {"keep": set(), "change": set()}
        for point in points:
            sides[point.stance] |= {point.aspect, *(aspects - self._with_points)} - {""}
        return Sides(sorted(aspects.union(*sides.values())), sorted(sides["keep"]), sorted(sides["change"]))
