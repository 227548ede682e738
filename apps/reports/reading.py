"""Listing and opening reports. Every page, PDF, spreadsheet, endpoint and e-mail comes through here."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.http import Http404

from apps.accounts.access import Access
from apps.accounts.models import Role
from apps.nlp import approved, cleared
from apps.surveys import gate
from apps.surveys.gate import Audience
from apps.surveys.models import Cell

from .building import loading
from .building.audiences import Reader
from .documents.redact import redact, redact_written
from .models import Report
from .written import showing

_LINKS = Report.cells.through.objects


def _within(cells: QuerySet[Cell]) -> Q:
    """All of a report's cells are among these."""
    inside: QuerySet[Any, Any] = _LINKS.filter(Exists(cells.filter(pk=OuterRef("cell"))), report=OuterRef("pk"))
    return Q(cell_count=Subquery(inside.values("report").annotate(n=Count("pk")).values("n")))


def visible(access: Access) -> QuerySet[Report]:
    """The reports that a user may open, without their documents. The unit's include drafts and earlier versions."""
    reports = Report.objects.defer("document", "sources")
    if access.has(Role.UNIT):
        # Whoever teaches an offering reads only what was approved of it. The unit's own reports are always drafts.
        taught = _LINKS.filter(report=OuterRef("pk"), cell__offering__in=gate.taught(access.user))
        allowed = ~Exists(taught) | Q(state=Report.State.ISSUED)
        return reports.filter(allowed, _within(gate.cells(access, Audience.UNIT)))
    allowed = Q(pk__in=[])
    if access.has(Role.DIRECTOR):
        own = Q(programme=None) | Q(programme__in=gate.directed_programmes(access))
        allowed |= Q(audience=Audience.DIRECTOR) & own & _within(gate.cells(access, Audience.DIRECTOR))
    if access.has(Role.TUTOR):
        mine = Q(offering__in=gate.own_classes(access).values("offering"))
        allowed |= mine & Q(audience=Audience.COLLEAGUES) & _within(gate.cells(access, Audience.COLLEAGUES))
        to_me = Q(audience=Audience.TUTOR, tutor__user=access.user)
        allowed |= mine & to_me & _within(gate.cells(access, Audience.TUTOR))
    return reports.filter(allowed, state=Report.State.ISSUED)


def is_released() -> Q:
    """The condition on a report that its audience outside the unit can read it now."""
    return Q(state=Report.State.ISSUED) & _within(Cell.objects.filter(gate.released()))


def open_report(access: Access, pk: UUID | str) -> Report:
    """The report with its document, from which whatever was withheld, erased or rejected since is gone."""
    report = visible(access).defer(None).filter(pk=pk).select_related("term", "offering__module").first()
    if report is None:
        raise Http404
    return checked(report)


def checked(report: Report) -> Report:
    redactions = cleared.redactions()
    if report.redactions == redactions:
        return report
    unchanged = Report.objects.filter(pk=report.pk, redactions=report.redactions, built_at=report.built_at)
    if redact(report.document, _texts(report)) | redact_written(report.document, showing.statements(report)):
        with transaction.atomic():
            unchanged.update(document=report.document, redactions=redactions, digest="")
            report.pdfs.all().delete()
    else:
        unchanged.update(redactions=redactions)
    report.redactions = redactions
    return report


def _texts(report: Report) -> list[str | None]:
    sentences = cleared.sentences()
    if report.audience == Audience.COLLEAGUES:
        sentences = sentences.filter(about_staff=False)
    texts: dict[str, str] = {}
    text = F("masked") if report.state == Report.State.DRAFT else approved.TEXT
    for start in range(0, len(report.sources), 5000):
        rows = sentences.filter(pk__in=report.sources[start : start + 5000]).values_list("pk", text)
        texts |= {pk.hex: words for pk, words in rows}
    if report.audience == Audience.TUTOR and texts:
        # A word may since have been found to be another tutor's name.
        reader = Reader(report.audience, report.tutor_id)
        own = (line for placed in loading.comments(Q(reports=report)) for line in reader.lines(placed.lines))
        texts = {line.key: texts[line.key] for line in own if line.key in texts}
    return [texts.get(key) for key in report.sources]


def check_all(**among: object) -> None:
    """Take withheld and erased text out of stored documents and their PDFs, without waiting for a reader."""
    behind = Report.objects.filter(**among).exclude(redactions=F("institution__redactions"))
    for pk in list(behind.values_list("pk", flat=True)):
        if report := Report.objects.filter(pk=pk).first():
            checked(report)
