"""A programme on one screen: which modules need attention, why, and how sure that is."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from apps.surveys.ratings import Counts

from . import actions, aspects, chance, comments, participation, series
from .chance import Estimate
from .measures import Rated, Ratings
from .results import Results
from .scopes import Lineage, keys_of
from .series import Document

# However certain, a smaller share of the scale than this is not worth a director's time: 0.2 and 0.5 of 1 to 5.
LEAST_FALL, LEAST_GAP = 1 / 20, 1 / 8
MOVERS = 3


class Check(NamedTuple):
    """One question put to one module: did it fall, is it `low` on the scale, or is it `below` the other modules?"""

    lineage: Lineage
    kind: str
    measure: Rated
    value: float
    reference: float
    p: float
    least: float

    @property
    def worrying(self) -> bool:
        shortfall = (self.reference - self.value) / (self.measure.points - 1)
        return self.p < chance.LEVEL and shortfall >= self.least


def _checks(results: Results, measure: Rated) -> Iterator[Check]:
    everyone = results.parts(results.scope.keys, results.period)
    totals: dict[frozenset[str], Estimate | None] = {}
    for lineage in results.scope.lineages:
        parts = results.parts(lineage.keys, results.period)
        own = measure.estimate(parts)
        if own is None:
            continue
        if change := series.change(results, [lineage], measure, results.against, results.period):
            yield Check(lineage, "fell", measure, change.after.value, change.before.value, change.p, LEAST_FALL)
        middle = (measure.points + 1) / 2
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
    return chance.mean(Counts(counts), total.students - own.students)


def reasons(results: Results, leading: Sequence[Rated]) -> dict[Lineage, list[Document]]:
    """A reason is `sure` if it stands out even among all the checks made, and is otherwise only a sign."""
    checks = [check for measure in leading for check in _checks(results, measure)]
    strict = chance.strict_level([check.p for check in checks])
    found: dict[Lineage, dict[tuple[str, bool], Document]] = defaultdict(dict)
    for check in sorted(checks, key=lambda check: (check.p > strict, check.kind != "fell")):
        if check.worrying:
            reason = {"kind": check.kind, "measure": check.measure.label, "sure": check.p <= strict}
            # Being low and being below the others are one piece of news.
            found[check.lineage].setdefault(
                (check.measure.key, check.kind == "fell"), reason | {"value": check.value, "reference": check.reference}
            )
    return {lineage: list(own.values()) for lineage, own in found.items()}


def document(results: Results, ratings: Ratings, measure: Rated | None) -> Document:
    scope, flagged = results.scope, reasons(results, ratings.leading)
    said = comments.tally(comments.cells_of(results, [results.against, results.period], keys_of(flagged)))
    rows = [_row(results, lineage, measure, flagged.get(lineage, []), said) for lineage in scope.lineages]
    moved = sorted((row for row in rows if row.get("change")), key=lambda row: row["change"].difference)
    worrying = [row for row in rows if row["reasons"]]
    return {
        "totals": [series.standing(results, scope.lineages, total) for total in ratings.leading[:6]],
        "attention": [row for row in worrying if row["level"] == "attention"],
        "watch": [row for row in worrying if row["level"] == "watch"],
        "falls": [row for row in moved[:MOVERS] if row["change"].difference < 0],
        "rises": [row for row in moved[::-1][:MOVERS] if row["change"].difference > 0],
        "modules": [row for row in rows if row["coverage"].offerings],
        "missing": [row for row in rows if not row["coverage"].offerings],
        "schools": participation.by_school(results, measure) if len(scope.programmes) > 1 else [],
        "actions": actions.recent(results, ratings),
    }


def _row(
    results: Results, lineage: Lineage, measure: Rated | None, own: list[Document], said: comments.Said
) -> Document:
    assert results.period
    sure = any(reason["sure"] for reason in own)
    return {
        "module": lineage.heading(),
        "coverage": results.coverage(lineage.keys, results.period),
        **(series.standing(results, [lineage], measure) if measure else {}),
        "marks": series.marks(results, lineage, results.against, results.period),
        "level": "attention" if sure else "watch" if own else "",
        "reasons": own,
        "criticised": aspects.most_criticised(results, lineage, said) if own else [],
    }
