"""The one programme figure a term that tutors compare themselves with."""

import math
from collections import defaultdict
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Exists, OuterRef

from apps.surveys import gate
from apps.surveys.gate import Audience
from apps.surveys.models import Cell, Programme, Teaching, Term

from ..models import Benchmark, Report
from .audiences import concealed
from .figures import Total, ratings, total_of
from .material import Material

OTHER_TUTORS = 5


def fix_due() -> None:
    """Fix the benchmark of each programme and term that has none, once half its evaluated offerings are released."""
    fixed = set(Benchmark.objects.values_list("programme", "term"))
    whole = Cell.objects.exclude(kind=Cell.Kind.REMAINDER).filter(withdrawn_at=None)
    group = ("offering__module__programmes", "offering__term")

    def offerings(cells: Any) -> dict[tuple[Any, Any], int]:
        return {(p, t): n for p, t, n in cells.values_list(*group).annotate(Count("offering", distinct=True)) if p}

    evaluated = offerings(whole)
    for (programme, term), released in offerings(whole.filter(gate.released())).items():
        if (programme, term) not in fixed and 2 * released >= evaluated.get((programme, term), 0):
            _fix(Programme.objects.get(pk=programme), Term.objects.get(pk=term))


def _fix(programme: Programme, term: Term) -> None:
    from . import from_cells

    cells = list(Cell.objects.filter(gate.released(), offering__term=term, offering__module__programmes=programme))
    teachings = Teaching.objects.filter(status=Teaching.Status.CONFIRMED, class_group__responses__cell__in=cells)
    tutors = defaultdict(set)
    rated = ("class_group__responses__cell", "class_group__responses__tutors", "tutor")
    for key, named, tutor in teachings.values_list(*rated).distinct():
        if not named or tutor.hex in named:
            tutors[key].add(tutor)
    surveys = from_cells.questions_by_survey(cells)

    def totals(some: list[Cell]) -> list[dict[str, Any]]:
        tallies = [t for cell in some for t in from_cells.tallies(cell.histogram, cell.size, surveys[cell.survey_id])]
        questions = from_cells.in_order({question for cell in some for question in surveys[cell.survey_id]})
        return [row for row in ratings(concealed(Material(questions, 0, tallies)))["dimensions"] if row["n"]]

    # A scale or a dimension that few tutors' questionnaires have would tell on those few.
    behind: dict[Total, set[UUID]] = defaultdict(set)
    for cell in cells:
        for row in totals([cell]):
            behind[total_of(row)] |= tutors[cell.pk]
    figures = [
        total_of(row)._asdict() | {"mean": math.floor(round(10 * row["mean"], 9) + 0.5) / 10}
        for row in totals(cells)
        if len(behind[total_of(row)]) > OTHER_TUTORS
    ]
    if figures:
        with transaction.atomic():
            Benchmark.objects.create(programme=programme, term=term, figures=figures).cells.set(cells)


def beside(report: Report) -> dict[str, Any] | None:
    """The benchmark for a class or module report that the reader has already been allowed to open.

    It is hidden while any of its cells is closed again, and never computed anew.
    """
    if report.offering is None:
        return None
    still_open = Cell.objects.filter(gate.released(), pk=OuterRef("cell"))
    links = Benchmark.cells.through.objects.filter(~Exists(still_open), benchmark=OuterRef("pk"))
    benchmark = (
        Benchmark.objects.filter(~Exists(links), term=report.term_id, programme__modules=report.offering.module_id)
        .select_related("programme")
        .order_by("programme__code")
        .first()
    )
    if benchmark is None:
        return None
    shown = [f for f in benchmark.figures if f["key"] != "tutor" or report.audience != Audience.COLLEAGUES]
    return {"programme": benchmark.programme.name, "figures": shown}
