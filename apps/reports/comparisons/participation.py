"""Schools and their programmes, each with its participation and its leading rating."""

from collections import defaultdict
from collections.abc import Sequence

from apps.surveys.models import Programme, School

from ..documents.material import Document
from . import scopes, series
from .measures import Measure
from .periods import Period
from .results import Results
from .scopes import Lineage


def _figures(results: Results, lineages: Sequence[Lineage], measure: Measure | None) -> Document:
    return {
        "coverage": results.coverage(lineages, results.period) if results.period else None,
        **(series.standing(results, lineages, measure) if measure else {}),
    }


def by_period(results: Results, periods: Sequence[Period]) -> list[Document]:
    return [{"period": period, "coverage": results.coverage(results.scope.lineages, period)} for period in periods]


def by_school(results: Results, measure: Measure | None) -> list[Document]:
    """A school has figures of its own only for a reader who directs all of it."""
    scope, whole = results.scope, set(scopes.directed_schools(results.access))
    schools: dict[School | None, list[Programme]] = defaultdict(list)
    for programme in scope.programmes:
        schools[programme.school].append(programme)
    found = []
    for school, own in sorted(schools.items(), key=lambda pair: (pair[0] is None, str(pair[0]))):
        rows = [{"id": one.pk, "name": one.name, **_figures(results, scope.lineages_of(one), measure)} for one in own]
        entry: Document = {"name": school.name if school else "", "programmes": rows}
        if school and school in whole:
            entry |= {"id": school.pk, **_figures(results, scope.lineages_of(*own), measure)}
        found.append(entry)
    return found
