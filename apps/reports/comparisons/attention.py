"""A programme on one screen: which modules need attention, why, and how sure that is."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from apps.surveys.ratings import Counts

from ..documents.material import Document
from . import action_effects, aspects, chance, comments, participation, series
from .chance import Estimate
from .measures import Rated, Ratings
from .results import Results
from .scopes import Lineage, keys_of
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


def _examine(results: Results, leading: Sequence[Rated]) -> tuple[list[Check], list[Document]]:
    """Every check of every module, and the falls that most modules share."""
    checks: list[Check] = []
    shared = []
    for measure in leading:
        changes = _changes(results, measure)
        if general := _general_fall(results, measure, changes):
            fell = sum(change.difference < 0 for change in changes.values())
            shared.append({"measure": measure.label, "fall": -general, "modules": fell, "of": len(changes)})
        checks += [*_falls(measure, changes, general), *_levels(results, measure)]
    return checks, shared


def _reasons(checks: Sequence[Check]) -> dict[Lineage, list[Document]]:
    """The gravest first. A reason is `sure` if it stands out even among all the checks."""
    # Good news counts among the checks made, but its certainty must not lower the bar for bad news.
    ps = chance.corrected([check.p if check.shortfall > 0 else 1 for check in checks])
    judged = [(check, p < chance.LEVEL) for check, p in zip(checks, ps, strict=True)]
    found: dict[Lineage, dict[tuple[str, bool], Document]] = defaultdict(dict)
    for check, sure in sorted(judged, key=lambda pair: (not pair[1], -pair[0].shortfall)):
        if check.worrying:
            reason = {"kind": check.kind, "measure": check.measure.label, "sure": sure}
            # Being low and being below the others are one piece of news.
            found[check.lineage].setdefault(
                (check.measure.key, check.kind == "fell"), reason | {"value": check.value, "reference": check.reference}
            )
    return {lineage: list(own.values()) for lineage, own in found.items()}


def document(results: Results, ratings: Ratings, measure: Rated | None) -> Document:
    checks, shared = _examine(results, ratings.leading)
    scope, flagged = results.scope, _reasons(checks)
    said = comments.tally(comments.cells_of(results, [results.against, results.period], keys_of(flagged)))
    by_module = {one: _row(results, one, measure, flagged.get(one, []), said) for one in scope.lineages}
    rows, worrying = list(by_module.values()), [by_module[lineage] for lineage in flagged]
    moved = sorted((row for row in rows if row.get("change")), key=lambda row: row["change"].difference)
    return {
        "totals": [series.standing(results, scope.lineages, total) for total in ratings.leading[:6]],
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


def _row(
    results: Results, lineage: Lineage, measure: Rated | None, own: list[Document], said: comments.Said
) -> Document:
    assert results.period
    sure = any(reason["sure"] for reason in own)
    return {
        "module": lineage.heading(),
        "coverage": results.coverage([lineage], results.period),
        **(series.standing(results, [lineage], measure) if measure else {}),
        "marks": series.marks(results, lineage, results.against, results.period),
        "level": "attention" if sure else "watch" if own else "",
        "reasons": own,
        "criticised": aspects.most_criticised(results, lineage, said) if own else [],
    }
