"""Schools and their programmes, each with its participation and its leading rating."""

from collections import defaultdict
from collections.abc import Sequence

from apps.surveys.models import School

from . import scopes, series
from .measures import Measure
from .results import Results
from .scopes import Lineage
from .series import Document


def _figures(results: Results, lineages: Sequence[Lineage], measure: Measure | None) -> Document:
    return {
        "coverage": results.coverage(scopes.keys_of(lineages), results.period) if results.period else None,
        **(series.standing(results, lineages, measure) if measure else {}),
    }


def by_school(results: Results, measure: Measure | None) -> list[Document]:
    """A school has figures of its own only for a reader who directs all of it."""
    scope, whole = results.scope, set(scopes.directed_schools(results.access))
    schools: dict[School | None, list[tuple[Document, list[Lineage]]]] = defaultdict(list)
    for programme in scope.programmes:
        lineages = scope.lineages_of(programme)
        row = {"id": programme.pk, "name": programme.name, **_figures(results, lineages, measure)}
        schools[programme.school].append((row, lineages))
    found = []
    for school, own in sorted(schools.items(), key=lambda pair: (pair[0] is None, str(pair[0]))):
        entry: Document = {"name": school.name if school else "", "programmes": [row for row, _ in own]}
        if school and school in whole:
            together = list(dict.fromkeys(lineage for _, lineages in own for lineage in lineages))
            entry |= {"id": school.pk, **_figures(results, together, measure)}
        found.append(entry)
    return found
