"""The heat map, modules side by side, and the table of classes."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from apps.surveys.models import Cell

from ..documents.material import Document
from . import series
from .measures import Measure
from .periods import Period
from .results import Part, Results
from .scopes import Lineage
from .verdicts import judge


def _module_row(results: Results, lineage: Lineage, measure: Measure) -> Document:
    return {"module": lineage.heading(), **series.row(results, [lineage], measure)}


def heat_map(results: Results, measure: Measure, *, by_change: bool = False) -> Document:
    rows = [_module_row(results, lineage, measure) for lineage in results.scope.lineages]
    if by_change:
        rows.sort(key=lambda row: (0, row["change"].difference * (measure.good or 1)) if row["change"] else (1, 0))
    every = [part for period in results.calendar.columns for part in results.parts(results.scope.keys, period)]
    usual = measure.estimate(every)
    return {
        "rows": rows,
        "total": series.row(results, results.scope.lineages, measure),
        "usual": usual.value if usual else None,
    }


def side_by_side(results: Results, measure: Measure, chosen: Collection[UUID]) -> Document:
    """With none chosen, it starts from the modules that changed most."""
    lineages = [lineage for lineage in results.scope.lineages if lineage.module.pk in chosen]
    if not lineages:
        changes = {
            lineage: series.change(results, [lineage], measure, results.against, results.period)
            for lineage in results.scope.lineages
            if results.parts(lineage.keys, results.period)
        }
        sizes = {lineage: abs(change.difference) if change else 0 for lineage, change in changes.items()}
        lineages = sorted(sorted(sizes, key=lambda own: -sizes[own])[:3], key=lambda own: own.module.code)
    return {"rows": [_module_row(results, lineage, measure) for lineage in lineages]}


def classes(results: Results, measure: Measure) -> Document:
    """A row for each class or co-tutor that is a cell, and one for an offering's other cells, as in the catalogue."""
    assert results.period
    columns = results.calendar.columns
    earlier = columns[: columns.index(results.period)][-4:]
    terms = {term.key: (place, term.name) for place, term in enumerate(results.calendar.terms)}
    rows: dict[tuple[UUID, UUID | None, tuple[str, ...]], Document] = {}
    for lineage in results.scope.lineages:
        groups = defaultdict(list)
        for part in results.parts(lineage.keys, results.period):
            group = (not part.group, part.group_code or "", _tutors(results, results.period, part))
            groups[terms[part.term], group, part.offering].append(part)
        past = [_by_teachers(results, lineage, period) for period in earlier]
        for ((_, term), *_rest), parts in sorted(groups.items(), key=lambda pair: pair[0]):
            first = parts[0]
            before = [known.get(_teachers(results, results.period, first), []) if first.group else [] for known in past]
            rows[first.offering, first.group, _tutors(results, results.period, first)] = {
                "module": lineage.heading(),
                "term": term,
                **_class_figures(results, results.period, measure, parts),
                "earlier": [measure.estimate(old) for old in before],
                "change": next((judge(measure, old, parts) for old in reversed(before) if old), None),
            }
    return {"earlier": earlier, "rows": list(rows.values())}


def _class_figures(results: Results, period: Period, measure: Measure, parts: list[Part]) -> Document:
    first, responses = parts[0], sum(part.size for part in parts)
    places = (first.group_enrolment or 0) * len({part.questionnaire for part in parts})
    return {
        "class": first.group_code if first.group else None,
        "tutors": list(_tutors(results, period, first)),
        "responses": responses,
        "rate": responses / places if places else None,
        "estimate": measure.estimate(parts),
    }


def _rated(results: Results, period: Period, part: Part) -> dict[UUID, str]:
    teaching = results.year(period).tutors[part.group] if part.group else {}
    return {key: name for key, name in teaching.items() if key.hex in part.tutors} or teaching


def _tutors(results: Results, period: Period, part: Part) -> tuple[str, ...]:
    return tuple(sorted(_rated(results, period, part).values()))


def _teachers(results: Results, period: Period, part: Part) -> object:
    """What makes a class the same from year to year: its tutors or, if none are known, its code."""
    return frozenset(_rated(results, period, part)) or part.group_code


def _by_teachers(results: Results, lineage: Lineage, period: Period) -> dict[object, list[Part]]:
    found = defaultdict(list)
    for part in results.parts(lineage.keys, period):
        if part.kind == Cell.Kind.CLASS:
            found[_teachers(results, period, part)].append(part)
    return found
