"""The points that ship with Gnomi, and reading an institution's own from JSON."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from .. import json_fields, shipped
from ..records import EngineError, Match, Point
from ..text import digest, fold

MOST_OWN, MOST_EXAMPLES = 200, 200
# A label alone is one wording of the point, and students have many.
LEAST_EXAMPLES = 3
LONGEST_LABEL, LONGEST_EXAMPLE = 200, 1000
_FIELDS = ("label", "stance", "examples", "about_staff")

Library = Mapping[str, Point]


@cache
def shipped_points() -> tuple[Point, ...]:
    """In the order of the matcher's columns."""
    return tuple(Point(**json.loads(line)) for line in shipped.text("points.jsonl").splitlines())


@cache
def shipped_library() -> Library:
    return library()


def library(own: Iterable[Point] = ()) -> Library:
    return {point.id: point for point in (*shipped_points(), *own)}


def lineage(point: str, points: Library) -> Iterator[str]:
    """A point, and each broader one that whoever makes it makes too."""
    while point:
        yield point
        point = points[point].broader


def made(matches: Iterable[Match], points: Library) -> dict[str, Match]:
    """Each point that a sentence makes and that may be shown, with the likeliest match of it or of a narrower one."""
    found: dict[str, Match] = {}
    for match in matches:
        for point in lineage(match.point, points) if match.point in points else ():
            if not points[point].hidden and (point not in found or match.chance > found[point].chance):
                found[point] = match
    return found


def _point(entry: object, number: int) -> Point:
    where = f"Point {number}"
    example = '{"label": "The car park is full", "stance": "change", "examples": [...]}'
    given = json_fields.given(entry, where, _FIELDS, example)
    label = json_fields.text(given.get("label", ""), f"{where}: its label", LONGEST_LABEL)
    if not label:
        raise EngineError(f"{where} has no label.")
    stance = str(given.get("stance")).strip().lower()
    if stance not in ("keep", "change"):
        raise EngineError(f'{where}: its stance must be "keep" or "change".')
    examples = json_fields.texts(given.get("examples", []), f"{where}: its examples", MOST_EXAMPLES, LONGEST_EXAMPLE)
    if len(examples) < LEAST_EXAMPLES:
        raise EngineError(f"{where} needs at least {LEAST_EXAMPLES} different examples of how students put it.")
    about_staff = json_fields.flag(given.get("about_staff", False), f"{where}: about_staff")
    return Point(f"own_{digest(fold(label))}", stance, {"en": label}, about_staff=about_staff, examples=examples)


def parse(json_data: object) -> list[Point]:
    """Check a decoded JSON list of points, each with a label, a stance and examples."""
    if not isinstance(json_data, list) or not 0 < len(json_data) <= MOST_OWN:
        raise EngineError(f"A file of points is a list of 1 to {MOST_OWN} objects with a label, a stance and examples.")
    points = [_point(entry, number) for number, entry in enumerate(json_data, 1)]
    for place, point in enumerate(points):
        if any(point.id == earlier.id for earlier in points[:place]):
            raise EngineError(f"Two points have the label {point.label('en')!r}.")
    return points
