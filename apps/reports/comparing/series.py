"""One measure over the years, for a module or for many together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from . import measures
from .chance import Change, Estimate
from .measures import Measure
from .periods import Period
from .results import Coverage, Part, Results
from .scopes import Lineage, keys_of

Document = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Point:
    """`marks` holds what differs from the last point with results: tutor, questionnaire or name."""

    period: Period
    coverage: Coverage
    estimate: Estimate | None
    # Since that last point, on the questions that they share.
    change: Change | None
    # Whether exactly the same questions stand behind both, so that a line may join them.
    joined: bool
    marks: tuple[str, ...]


def matched(
    results: Results, lineages: Sequence[Lineage], measure: Measure, before: Period | None, after: Period | None
) -> tuple[list[Part], list[Part], int]:
    """The cells, each once, of the modules that can be compared between two periods, and how many those are."""
    pairs = [results.pair(lineage, before, after) for lineage in lineages]
    pairs = [(old, new) for old, new in pairs if measure.items(old) & measure.items(new)]
    return list({p for old, _ in pairs for p in old}), list({p for _, new in pairs for p in new}), len(pairs)


def change(
    results: Results, lineages: Sequence[Lineage], measure: Measure, before: Period | None, after: Period | None
) -> Change | None:
    old, new, _ = matched(results, lineages, measure, before, after)
    return measures.change(measure, old, new)


def standing(results: Results, lineages: Sequence[Lineage], measure: Measure) -> Document:
    """The chosen period's figure, and its change like with like."""
    old, new, compared = matched(results, lineages, measure, results.against, results.period)
    return {
        "measure": measures.heading(measure),
        "estimate": measure.estimate(results.parts(keys_of(lineages), results.period)),
        "change": measures.change(measure, old, new),
        "compared": compared,
    }


def marks(results: Results, lineage: Lineage, before: Period | None, after: Period | None) -> tuple[str, ...]:
    old, new = results.parts(lineage.keys, before), results.parts(lineage.keys, after)
    if not (before and after and old and new):
        return ()
    tutors = [results.tutors(lineage.keys, period).keys() for period in (before, after)]
    differs = {
        "tutor": all(tutors) and tutors[0] != tutors[1],
        "questionnaire": {part.questionnaire for part in old} != {part.questionnaire for part in new},
        "name": {part.module for part in old} != {part.module for part in new},
    }
    return tuple(mark for mark, found in differs.items() if found)


def points(results: Results, lineages: Sequence[Lineage], measure: Measure) -> list[Point]:
    keys, found = keys_of(lineages), []
    last: Period | None = None
    for period in results.calendar.columns:
        parts = results.parts(keys, period)
        estimate = measure.estimate(parts)
        since = last if estimate else None
        found.append(
            Point(
                period=period,
                coverage=results.coverage(keys, period),
                estimate=estimate,
                change=change(results, lineages, measure, since, period) if since else None,
                joined=bool(since) and measure.items(results.parts(keys, since)) == measure.items(parts),
                marks=marks(results, lineages[0], since, period) if len(lineages) == 1 else (),
            )
        )
        last = period if estimate else last
    return found


def row(results: Results, lineages: Sequence[Lineage], measure: Measure) -> Document:
    return standing(results, lineages, measure) | {"points": points(results, lineages, measure)}
