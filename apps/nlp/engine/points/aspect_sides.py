"""Which aspects a sentence mentions, praises and criticises. It takes a side only by making a point."""

from collections.abc import Collection, Iterable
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

    def left(self, made: Iterable[str], kept: Collection[str], aspects: Collection[str]) -> Sides:
        """The sides of a sentence in a stored report, once it has only `kept` of the points that it `made`.

        The report may know an aspect by an earlier name. That must not pass for one that has no points.
        """
        still = {(self._points[point].aspect, self._points[point].stance) for point in kept}
        lost = (self._points[point] for point in made if point in self._points)
        renamed = {
            one.stance for one in lost if one.aspect not in ("", *aspects) and (one.aspect, one.stance) not in still
        }
        every, own = self.of(kept, aspects), self.of(kept, ())
        return Sides(
            every.mentioned,
            (own if "keep" in renamed else every).praised,
            (own if "change" in renamed else every).criticised,
        )
