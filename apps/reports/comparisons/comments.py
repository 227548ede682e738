"""How many of the students who commented in some cells made each point, and took each side on each aspect."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from sys import intern
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from apps.nlp import library
from apps.nlp.analysis import sentence_rows, staleness
from apps.nlp.engine.points.aspect_sides import AspectSides
from apps.nlp.engine.points.library import made
from apps.nlp.engine.records import Match
from apps.nlp.engine.summaries.shared_points import counted_under, listed
from apps.nlp.models import Sentence
from apps.nlp.sentences import WITHOUT_POINTS, used
from apps.surveys.cells import Source, told_apart
from apps.surveys.models import Answer, Cell

from . import chance
from .chance import Estimate
from .measures import Measure
from .periods import Period
from .results import Part, Results

TONES = {"criticised": _("Criticised"), "praised": _("Praised"), "mentioned": _("Mentioned")}
POINT = "point"
# A point that fewer made in both periods together cannot have changed clearly, and would only hide those that did.
FEWEST_TO_TEST = 5
CELL = "answer__response__cell"

# A tone and an aspect, or `POINT` and a point.
Taken = tuple[str, str]


class Row(NamedTuple):
    """A sentence. Its author is known under either thing that can be counted."""

    key: int
    students: int
    comments: int
    matches: tuple[Match, ...]
    aspects: tuple[str, ...]


class Comments:
    """The used sentences of the results' scope in some periods. In `mixed` cells, students cannot be told apart."""

    def __init__(self, results: Results, periods: Iterable[Period | None]) -> None:
        terms = [term for period in periods if period for term, _place in period.terms]
        self.results, self.cells = results, results.cells(comments=True).filter(offering__term__in=terms)
        self.library = library.current()
        self.sides = AspectSides(self.library)
        self.rows: dict[UUID, list[Row]] = defaultdict(list)
        values = self.sentences.values_list(CELL, "pk", "answer__response", "answer", "points", "aspects")
        for cell, pk, response, answer, points, aspects in values.iterator(5000):
            said = sentence_rows.matches(points), tuple(map(intern, aspects))
            self.rows[cell].append(Row(pk.int, response.int, answer.int, *said))
        self.without_points = set(self.sentences.filter(WITHOUT_POINTS).values_list(CELL, flat=True).distinct())
        self.mixed = _mixed(self.cells)

    @property
    def sentences(self) -> QuerySet[Sentence]:
        return used(self.cells).exclude(approved_text="")

    @cached_property
    def outdated(self) -> set[UUID | None]:
        """The offerings whose comments were not all analysed with the present codebook and models."""
        answers = Answer.objects.filter(response__cell__in=self.cells)
        waiting = answers.filter(analysed="").values_list("response__cell__offering", flat=True).distinct()
        return {*waiting, *staleness.stale_offerings(answers)}


def _mixed(cells: QuerySet[Cell]) -> set[UUID]:
    classes: dict[UUID, dict[Source, set[UUID]]] = defaultdict(dict)
    fields = (f"response__{name}" for name in ("cell", *Source._fields))
    for cell, *row in Answer.objects.filter(response__cell__in=cells).values_list(*fields).distinct():
        source = Source._make(row)
        classes[source.class_group].setdefault(source, set()).add(cell)
    return {cell for own in classes.values() if not told_apart(own) for held in own.values() for cell in held}


class Said:
    """What was said of some modules.

    `points` are those that a report on the chosen period would list, with their sentences. They also settle which
    sentences a broader point counts, in every period alike.
    """

    def __init__(self, comments: Comments, modules: Collection[UUID] | None = None) -> None:
        results, self.comments = comments.results, comments
        modules = results.scope.keys if modules is None else modules
        self._cells = {part.cell for period in results.calendar.columns for part in results.parts(modules, period)}
        self._cells &= comments.rows.keys()
        self.chosen = results.parts(modules, results.period)
        self.points = self.listed(self.chosen)
        self._ps: dict[tuple[object, ...], dict[Taken, float]] = {}
        self._counts: dict[str, tuple[Counter[UUID], dict[Taken, Counter[UUID]]]] = {}

    def listed(self, parts: Sequence[Part]) -> dict[str, list[Row]]:
        """The largest point first, and its likeliest sentence first."""
        cells, unit = self.cells(parts, with_points=True), self.unit(parts, with_points=True)
        rows = [row for cell in cells for row in self.comments.rows[cell]]
        found = listed([getattr(row, unit) for row in rows], (row.matches for row in rows), self.comments.library)
        ranked = {point: sorted((-sure, rows[at]) for at, sure in own.items()) for point, own in found.items()}
        return {point: [row for _sure, row in own] for point, own in ranked.items()}

    def cells(self, parts: Iterable[Part], *, with_points: bool) -> list[UUID]:
        lacking = self.comments.without_points if with_points else ()
        return [part.cell for part in parts if part.cell in self._cells and part.cell not in lacking]

    def unit(self, parts: Iterable[Part], *, with_points: bool) -> str:
        return "students" if self.comments.mixed.isdisjoint(self.cells(parts, with_points=with_points)) else "comments"

    def taken(self, row: Row) -> Iterator[Taken]:
        points = self.comments.library
        own = made(row.matches, points)
        yield from ((POINT, point) for point in counted_under(own, self.points, points))
        for tone, aspects in self.comments.sides.of(own, row.aspects)._asdict().items():
            yield from ((tone, aspect) for aspect in aspects)

    def counts(self, unit: str) -> tuple[Counter[UUID], dict[Taken, Counter[UUID]]]:
        """For each cell, how many commented, and how many of them took each thing."""
        if unit not in self._counts:
            every, taking = Counter[UUID](), defaultdict[Taken, Counter[UUID]](Counter)
            for cell in self._cells:
                authors = defaultdict[int, set[Taken]](set)
                for row in self.comments.rows[cell]:
                    authors[getattr(row, unit)].update(self.taken(row))
                every[cell] = len(authors)
                for taken, n in Counter(taken for own in authors.values() for taken in own).items():
                    taking[taken][cell] = n
            self._counts[unit] = every, dict(taking)
        return self._counts[unit]

    def subjects(self, tone: str) -> list[str]:
        """The aspects, or the points, that anyone took."""
        return sorted(subject for own, subject in self.counts("students")[1] if own == tone)

    def ps(self, before: Sequence[Part], after: Sequence[Part], *, points: bool) -> dict[Taken, float]:
        """The p of each point's change, or of each aspect's in each tone, corrected for all of them in these cells."""
        key = (frozenset(before), frozenset(after), points)
        if key not in self._ps:
            found = {}
            for taken in (one for one in self.counts("students")[1] if (one[0] == POINT) == points):
                measure = Voiced(self, *taken)
                common = measure.items(before) & measure.items(after)
                old, new = (measure.counts(side, common) for side in (before, after))
                if old.of and new.of and old.did + new.did >= (FEWEST_TO_TEST if points else 1):
                    found[taken] = chance.p_of_shares((old.of - old.did, old.did), (new.of - new.did, new.did))
            self._ps[key] = dict(zip(found, chance.corrected([*found.values()]), strict=True))
        return self._ps[key]


class Share(NamedTuple):
    did: int
    of: int
    counted: str


class Voiced(Measure):
    """The share of commenting students who made one point, or took one tone on one aspect, as a measure."""

    points, first = 0, 0

    def __init__(self, said: Said, tone: str, subject: str) -> None:
        self.said, self.taken, self.key = said, (tone, subject), f"{tone}:{subject}"
        self._with_points = tone != "mentioned"
        if tone == POINT:
            point = said.comments.library[subject]
            self.label, self.good = point.label(get_language()[:2]), 1 if point.stance == "keep" else -1
        else:
            self.label, self.good = f"{TONES[tone]}: {subject}", {"criticised": -1, "praised": 1}.get(tone, 0)

    def items(self, parts: Iterable[Part]) -> frozenset[str]:
        """What can be counted in all these cells."""
        parts = list(parts)
        if not self.said.cells(parts, with_points=self._with_points):
            return frozenset()
        return frozenset({"comments", self.said.unit(parts, with_points=self._with_points)})

    def counts(self, parts: Sequence[Part], only: Collection[str] | None = None) -> Share:
        unit = "students" if "students" in (only or self.items(parts)) else "comments"
        if not (cells := self.said.cells(parts, with_points=self._with_points)):
            return Share(0, 0, unit)
        every, taking = self.said.counts(unit)
        own = taking.get(self.taken, Counter())
        return Share(sum(own[cell] for cell in cells), sum(every[cell] for cell in cells), unit)

    def estimate(self, parts: Iterable[Part], only: Collection[str] | None = None) -> Estimate | None:
        return chance.share(*self.counts(list(parts), only))

    def alike(self, parts: Iterable[Part]) -> bool:
        return self.said.comments.outdated.isdisjoint(part.offering for part in parts)

    def corrected(self, p: float, before: Sequence[Part], after: Sequence[Part]) -> float:
        return self.said.ps(before, after, points=self.taken[0] == POINT).get(self.taken, 1)
