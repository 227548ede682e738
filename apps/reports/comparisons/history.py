"""One module through the years: what changed, what students said of it, and what was done."""

from collections import defaultdict
from uuid import UUID

from apps.surveys.gate import Audience
from apps.surveys.models import Questionnaire

from ..access import visible_reports
from ..documents.material import Document
from ..models import Reply, Report
from . import action_effects, points, series
from .comments import Comments
from .measures import Ratings
from .periods import Period
from .quoted import Examples
from .results import Results

LEADING_POINTS = 3


def document(results: Results, ratings: Ratings, said: Comments) -> Document:
    lineages, examples = results.scope.lineages, Examples(said)
    leading = [series.row(results, lineages, measure) for measure in ratings.totals or ratings.leading]
    return {
        "module": lineages[0].heading(),
        "marks": series.marks(results, lineages[0], results.against, results.period),
        "totals": leading,
        "questions": [series.row(results, lineages, measure) for measure in ratings.questions],
        **points.base(said),
        "why": points.why(results, said, examples),
        "sides": points.sides(results, said, examples, LEADING_POINTS),
        "timeline": _timeline(results),
        "replies": replies(results, results.calendar.columns),
        "actions": action_effects.listed(results, ratings),
    }


def _timeline(results: Results) -> list[Document]:
    lineage, reports = results.scope.lineages[0], _reports(results)
    modules = {module.pk: str(module) for module in (lineage.module, *lineage.earlier)}
    questionnaires = dict(Questionnaire.objects.values_list("pk", "name"))
    rows, last = [], None
    for period in results.calendar.columns:
        parts = results.parts(lineage.keys, period)
        rows.append(
            {
                "period": period,
                "coverage": results.coverage([lineage], period),
                "names": sorted({modules[part.module] for part in parts}),
                "tutors": sorted(results.tutors(lineage.keys, period).values()),
                "questionnaires": sorted({questionnaires[part.questionnaire] for part in parts}),
                "marks": series.marks(results, lineage, last, period),
                "reports": [report for term, _ in period.terms for report in reports[term]],
            }
        )
        last = period if parts else last
    return rows[::-1]


def _reports(results: Results) -> dict[UUID, list[Document]]:
    current = Report.CURRENT if results.for_unit else [Report.State.ISSUED]
    reports = visible_reports(results.access).filter(
        scope=Report.Scope.MODULE,
        audience=Audience.UNIT if results.for_unit else Audience.DIRECTOR,
        state__in=current,
        offering__in=results.cells().values("offering"),
    )
    found = defaultdict(list)
    for pk, term, name in reports.order_by("title").values_list("pk", "term", "term__name"):
        found[term].append({"id": pk, "term": name})
    return found


def replies(results: Results, periods: list[Period]) -> list[Document]:
    """Tutors' responses to the class reports that the reader may see, the latest first."""
    terms = [term for period in periods for term, _ in period.terms]
    shown = results.cells().filter(offering__term__in=terms, class_group__isnull=False).values("class_group")
    term = "class_group__offering__term"
    found = Reply.objects.filter(class_group__in=shown).exclude(text="")
    rows = found.order_by(f"-{term}__year__starts", f"-{term}__position", "class_group__code", "tutor__name")
    return [
        dict(zip(("term", "class", "tutor", "text"), row, strict=True))
        for row in rows.values_list(f"{term}__name", "class_group__code", "tutor__name", "text")
    ]
