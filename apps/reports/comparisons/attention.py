"""A programme on one screen: which modules need attention, why, and how sure that is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from apps.surveys.ratings import Counts

from ..documents.material import Document
from . import action_effects, chance, limits, participation, points, series
from .chance import Estimate
from .comments import Comments
from .measures import Rated, Ratings
from .results import Results
from .scopes import Lineage
from .verdicts import Change

# However certain, a smaller share of the scale than this is not worth a director's time: 0.2 and 0.5 of 1 to 5.
LEAST_FALL, LEAST_GAP = 1 / 20, 1 / 8
MOVERS = 3
# With fewer modules than this, no fall is taken to be common to them.
FEWEST_FOR_GENERAL = 5


class Check(NamedTuple):
    """One question put to one module: did it fall, is it `low` on the scale, or is it `below` the other modules?"""

    lineage: Lineage
    kind: str
    measure: Rated
    value: float
    reference: float
    p: float
    least: float
    # The part of a fall that the other modules had too.
    general: float = 0
    # The verdict on the change, if the question is whether it fell.
    verdict: str = "fell"

    @property
    def shortfall(self) -> float:
        return (self.reference + self.general - self.value) / (self.measure.points - 1)

    @property
    def worrying(self) -> bool:
        return self.verdict == "fell" and self.p < chance.LEVEL and self.shortfall >= self.least


def _changes(results: Results, measure: Rated) -> dict[Lineage, Change]:
    return {
        lineage: change
        for lineage in results.scope.lineages
        if (change := series.change(results, [lineage], measure, results.against, results.period))
    }


def _general_fall(results: Results, measure: Rated, changes: dict[Lineage, Change]) -> float:
    """The middle module's fall, if most fell. A failing platform is one piece of news, not one for each module."""
    if len(changes) < FEWEST_FOR_GENERAL:
        return 0
    middle = median(change.difference for change in changes.values())
    if -middle < LEAST_FALL * (measure.points - 1):
        return 0
    whole = series.change(results, results.scope.lineages, measure, results.against, results.period)
    return middle if whole and whole.verdict == "fell" else 0


def _falls(measure: Rated, changes: dict[Lineage, Change], general: float) -> Iterator[Check]:
    for lineage, change in changes.items():
        p = chance.p_of_gap(replace(change.before, value=change.before.value + general), change.after)
        figures = (change.after.value, change.before.value)
        yield Check(lineage, "fell", measure, *figures, p, LEAST_FALL, general, change.verdict)


def _levels(results: Results, measure: Rated) -> Iterator[Check]:
    everyone = results.parts(results.scope.keys, results.period)
    totals: dict[frozenset[str], Estimate | None] = {}
    for lineage in results.scope.lineages:
        parts = results.parts(lineage.keys, results.period)
        own = measure.estimate(parts)
        if own is None:
            continue
        middle = measure.first + (measure.points - 1) / 2
        yield Check(lineage, "low", measure, own.value, middle, chance.p_of_level(own, middle), LEAST_FALL)
        items = measure.items(parts)
        if items not in totals:
            totals[items] = measure.estimate((part for part in everyone if measure.items([part]) >= items), items)
        # Its own cells count towards that total only if each of them holds all its questions.
        inside = measure.estimate(part for part in parts if measure.items([part]) >= items)
        if others := _without(totals[items], inside):
            yield Check(lineage, "below", measure, own.value, others.value, chance.p_of_gap(own, others), LEAST_GAP)


def _without(total: Estimate | None, own: Estimate | None) -> Estimate | None:
    if total is None or own is None:
        return total
    counts = tuple(every - some for every, some in zip(total.counts, own.counts, strict=True))
    return chance.mean(Counts(counts, total.first), total.students - own.students)


def _examine(
    results: Results, leading: Sequence[Rated], own: Document
) -> tuple[list[Check], list[Document], list[tuple[Lineage, Document]]]:
    """Every check of every module, the falls that most modules share, and where their ratings pass `own` limits."""
    checks: list[Check] = []
    shared, passed = [], []
    for measure in leading:
        changes = _changes(results, measure)
        if general := _general_fall(results, measure, changes):
            fell = sum(change.difference < 0 for change in changes.values())
            shared.append({"measure": measure.label, "fall": -general, "modules": fell, "of": len(changes)})
        checks += [*_falls(measure, changes, general), *_levels(results, measure)]
        for lineage in results.scope.lineages:
            estimate = measure.estimate(results.parts(lineage.keys, results.period))
            passed += [(lineage, one) for one in limits.by_rating(own, measure, estimate, changes.get(lineage))]
    return checks, shared, passed


def _doubts(checks: Sequence[Check]) -> Iterator[tuple[Lineage, Document]]:
    """The gravest first. A reason is `sure` if it stands out even among all the checks."""
    # Good news counts among the checks made, but its certainty must not lower the bar for bad news.
    ps = chance.corrected([check.p if check.shortfall > 0 else 1 for check in checks])
    judged = [(check, p < chance.LEVEL) for check, p in zip(checks, ps, strict=True)]
    for check, sure in sorted(judged, key=lambda pair: (not pair[1], -pair[0].shortfall)):
        if check.worrying:
            reason = {"kind": check.kind, "measure": check.measure.label, "sure": sure}
            yield check.lineage, reason | {"value": check.value, "reference": check.reference}


def _others(results: Results, said: Comments, own: Document) -> Iterator[tuple[Lineage, Document]]:
    """The reasons that are no rating: a complaint that grew, and few responses."""
    assert results.period
    for lineage in results.scope.lineages:
        for grown in points.clear_complaints(results, lineage, said):
            shares = {"value": grown["change"].after.value, "reference": grown["change"].before.value}
            yield lineage, {"kind": "grew", "measure": grown["measure"], "sure": False, **shares}
        yield from ((lineage, one) for one in limits.by_rate(own, results.coverage([lineage], results.period)))


def _by_module(reasons: Iterable[tuple[Lineage, Document]]) -> dict[Lineage, list[Document]]:
    found: dict[Lineage, dict[tuple[str, bool], Document]] = defaultdict(dict)
    for lineage, reason in reasons:
        # Being low, under the limit and below the others are one piece of news.
        found[lineage].setdefault((reason["measure"], reason["kind"] == "fell"), reason)
    return {lineage: list(own.values()) for lineage, own in found.items()}


def document(results: Results, ratings: Ratings, measure: Rated | None) -> Document:
    scope, own = results.scope, limits.of(results.access.institution)
    checks, shared, passed = _examine(results, ratings.leading, own)
    said = Comments(results, [results.against, results.period])
    flagged = _by_module([*_doubts(checks), *passed, *_others(results, said, own)])
    by_module = {one: _row(results, one, measure, flagged.get(one, []), said) for one in scope.lineages}
    rows, worrying = list(by_module.values()), [by_module[lineage] for lineage in flagged]
    moved = sorted((row for row in rows if row.get("change")), key=lambda row: row["change"].difference)
    return {
        "totals": [series.standing(results, scope.lineages, total) for total in ratings.leading[:6]],
        "limits": own,
        "general": shared,
        "checked": len({check.lineage for check in checks}),
        "attention": [row for row in worrying if row["level"] == "attention"],
        "watch": [row for row in worrying if row["level"] == "watch"],
        "falls": [row for row in moved[:MOVERS] if row["change"].difference < 0],
        "rises": [row for row in moved[::-1][:MOVERS] if row["change"].difference > 0],
        "modules": [row for row in rows if row["coverage"].offerings],
        "missing": [row for row in rows if not row["coverage"].offerings],
        "schools": participation.by_school(results, measure) if len(scope.programmes) > 1 else [],
        "actions": action_effects.recent(results, ratings),
    }


def _row(results: Results, lineage: Lineage, measure: Rated | None, own: list[Document], said: Comments) -> Document:
    assert results.period
    sure = any(reason["sure"] for reason in own)
    return {
        "module": lineage.heading(),
        "coverage": results.coverage([lineage], results.period),
        **(series.standing(results, [lineage], measure) if measure else {}),
        "marks": series.marks(results, lineage, results.against, results.period),
        "level": "attention" if sure else "watch" if own else "",
        "reasons": own,
        "complaints": points.complaints(results, lineage, said) if own else [],
    }
