"""Each action beside the results of the year after."""

from django.db.models import Q

from ..documents.material import Document
from ..models import Action
from . import series
from .chance import Estimate
from .measures import Rated, Ratings
from .periods import Period
from .results import Results
from .scopes import Lineage, keys_of


def listed(results: Results, ratings: Ratings, condition: Q | None = None) -> list[Document]:
    scope = results.scope
    own = Action.objects.filter(Q(module__in=scope.keys) | Q(programme__in=list(scope.programmes)), condition or Q())
    ordered = own.select_related("module", "programme", "year").order_by("-year__starts", "done", "due", "text")
    return [_beside_results(results, ratings, action) for action in ordered]


def recent(results: Results, ratings: Ratings) -> list[Document]:
    """Those whose effect the chosen year should show, those that answer it, and earlier ones that are still open."""
    assert results.period
    before = results.calendar.year(results.period.year, plus=-1)
    return listed(results, ratings, Q(year__in=[results.period.year, before.key if before else None]) | Q(done=False))


def _lineages(results: Results, action: Action) -> list[Lineage]:
    if action.programme:
        return results.scope.lineages_of(action.programme)
    return [lineage for lineage in results.scope.lineages if action.module_id in lineage.keys]


def _beside_results(results: Results, ratings: Ratings, action: Action) -> Document:
    lineages, measure = _lineages(results, action), ratings.find(action.measure)
    year, following = (results.calendar.year(action.year_id, plus=plus) for plus in (0, 1))
    change = series.change(results, lineages, measure, year, following) if measure else None
    return {
        "id": action.pk,
        "subject": str(action.module) if action.module else action.programme and action.programme.name,
        "year": action.year.name,
        "text": action.text,
        "owner": action.owner,
        "due": action.due,
        "state": "done" if action.done else "overdue" if action.due < results.access.institution.today() else "open",
        "outcome": action.outcome,
        "measure": measure.label if measure else "",
        "next_year": following.name if following else "",
        "next_coverage": results.coverage(lineages, following) if following else None,
        "before": _figure(results, lineages, measure, year),
        "after": _figure(results, lineages, measure, following),
        "change": change if change and change.verdict != "thin" else None,
    }


def _figure(results: Results, lineages: list[Lineage], measure: Rated | None, year: Period | None) -> Estimate | None:
    """An action is never set beside a figure for a few of the modules that it is for."""
    if measure and year and results.calendar.extent(lineages, year).stands:
        return measure.estimate(results.parts(keys_of(lineages), year))
    return None
