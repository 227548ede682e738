"""The academic year or term that a comparison shows, and the one that it is set against."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from uuid import UUID

from django.http import Http404

from apps.surveys.models import Term

MOST_COLUMNS = 10


@dataclass(frozen=True)
class Period:
    key: UUID
    name: str
    year: UUID
    # Its terms, each with its place in the year.
    terms: tuple[tuple[UUID, int], ...]

    @property
    def is_year(self) -> bool:
        return self.key == self.year

    def __str__(self) -> str:
        return self.name


class Calendar:
    """`offered` and `shown` are the terms in which the scope has offerings, and results that the reader may see."""

    def __init__(
        self, offered: Collection[UUID], shown: Collection[UUID], period: UUID | None, against: UUID | None
    ) -> None:
        terms = list(Term.objects.select_related("year").order_by("year__starts", "year__name", "position", "name"))
        self.terms = [Period(term.pk, term.name, term.year_id, ((term.pk, term.position),)) for term in terms]
        self.years = [
            Period(year.pk, year.name, year.pk, tuple((term.pk, term.position) for term in own))
            for year, own in groupby(terms, key=lambda term: term.year)
        ]
        self._offered, self._shown = offered, shown
        self.period = self._chosen(period)
        self.against = self._compared(against)

    def _chosen(self, key: UUID | None) -> Period | None:
        if key is None:
            return next(reversed(self.with_results(self.years) or self.offered(self.years)), None)
        for period in (*self.years, *self.terms):
            if period.key == key:
                return period
        raise Http404

    def _compared(self, key: UUID | None) -> Period | None:
        if self.period is None:
            return None
        earlier = self._peers[: self._peers.index(self.period)]
        if asked := next((period for period in earlier if period.key == key), None):
            return asked
        # An autumn is best set against an autumn, whose modules are the same.
        place = self.period.terms[0][1]
        alike = [period for period in self.earlier if period.is_year or period.terms[0][1] == place]
        return next(reversed(alike or self.earlier), None)

    @property
    def _peers(self) -> list[Period]:
        return self.terms if self.period and not self.period.is_year else self.years

    def offered(self, periods: list[Period]) -> list[Period]:
        return [period for period in periods if any(term in self._offered for term, _ in period.terms)]

    def with_results(self, periods: list[Period]) -> list[Period]:
        return [period for period in periods if any(term in self._shown for term, _ in period.terms)]

    @property
    def earlier(self) -> list[Period]:
        """What the chosen period can be set against."""
        return self.with_results(self._peers[: self._peers.index(self.period)]) if self.period else []

    @cached_property
    def columns(self) -> list[Period]:
        """The periods of a history: the latest from its first results to its last, and the two being compared."""
        offered = self.offered(self._peers)
        shown = self.with_results(offered)
        span = offered[offered.index(shown[0]) : offered.index(shown[-1]) + 1] if shown else []
        kept = {*span[-MOST_COLUMNS:], self.period, self.against}
        return [period for period in self._peers if period in kept]

    def year(self, key: UUID, *, plus: int = 0) -> Period | None:
        places = [place + plus for place, year in enumerate(self.years) if year.key == key]
        return self.years[places[0]] if places and 0 <= places[0] < len(self.years) else None
