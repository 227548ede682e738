"""Reports as files: a PDF, a workbook, a term's zip, and a tutor's portfolio and history."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from io import RawIOBase
from typing import Any
from uuid import UUID
from zipfile import ZipFile

from django.db import transaction
from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import translation
from django.utils.translation import get_language, pgettext
from django.utils.translation import gettext as _

from apps.accounts import downloads, workbooks
from apps.accounts.access import Access, TenantRequest, access_for, requires
from apps.accounts.downloads import File
from apps.accounts.models import Role, current_institution, within
from apps.accounts.workbooks import Sheets
from apps.nlp.sentences import redaction_count
from apps.surveys.gate import Audience
from apps.surveys.models import Question, Term, Tutor

from . import pdf
from .access import open_report, visible_reports
from .documents.material import Document
from .models import CachedPdf, Report
from .notation import dimension, question, scale, sentiment, unit_name
from .pages import my_modules, report_parts
from .pages.report_parts import beside
from .pages.reports import READERS

Rows = Iterator[list[object]]
FIGURES = ("n", "mean", "median", "sd", "positiveness", "strength", "points")


def report_sheets(document: Document) -> Sheets:
    return {
        _("Report"): _about(document),
        _("Questions"): _questions(document),
        _("Dimensions"): _dimensions(document),
        _("Themes"): _themes(document),
        _("Aspects"): _aspects(document),
    }


def _about(document: Document) -> Rows:
    yield [_("Report"), ", ".join(filter(None, (document["title"], document["class"], document["term"])))]
    yield [_("Responses"), document["responses"]]
    yield [_("Possible responses") if document["several_forms"] else _("Enrolled"), document["enrolled"]]
    yield [_("Response rate"), document["response_rate"]]
    yield [_("Responses left out"), document["left_out"]]


def _numbers(rows: list[Document]) -> range:
    """Every number that students saw on these scales."""
    return range(min((r["first"] for r in rows), default=1), max((r["first"] + r["points"] for r in rows), default=1))


def _figure_headings(numbers: range) -> list[object]:
    names = [_("Answers"), _("Mean"), _("Median"), _("Standard deviation"), _("Positiveness"), _("Strength")]
    chose = (_("Chose %(point)d") % {"point": number} for number in numbers)
    return [*names, _("Points on the scale"), *chose, _("Scale")]


def _figures(row: Document, numbers: range) -> list[object]:
    counts = dict(enumerate(row["counts"], row["first"])) if row["n"] or not row.get("left_out") else {}
    return [
        *(row[name] if counts or name == "points" else None for name in FIGURES),
        *map(counts.get, numbers),
        scale(row),
    ]


def _questions(document: Document) -> Rows:
    rows = document["ratings"]["questions"]
    numbers, about = _numbers(rows), [_("Question"), _("Tutor"), _("Dimension"), _("Direction")]
    sparse = _("Responses left out, since fewer than three of their group answered")
    yield [*about, _("Response rate"), _("Skipped"), _("Not applicable"), *_figure_headings(numbers), sparse]
    for row in rows:
        names = [row["text"], row["tutor"], dimension(row["dimension"]), Question.Direction(row["direction"]).label]
        absent = [row[name] if row["responses"] else None for name in ("skipped", "not_applicable")]
        yield [*names, row["response_rate"], *absent, *_figures(row, numbers), row["left_out"]]


def _dimensions(document: Document) -> Rows:
    rows = [row for row in document["ratings"]["dimensions"] if row["n"]]
    numbers = _numbers(rows)
    yield [_("Dimension"), *_figure_headings(numbers)]
    yield from ([dimension(row["key"]), *_figures(row, numbers)] for row in rows)


def _themes(document: Document) -> Rows:
    yield [_("Question"), _("Theme"), unit_name(document["counted"]), _("Tone")]
    for section in document["sections"]:
        for theme in section["themes"]:
            yield [question(section), theme["label"], theme["students"], sentiment(theme["sentiment"])]


def _aspects(document: Document) -> Rows:
    tones = ("positive", "neutral", "negative")
    yield [_("Aspect"), _("Mentions"), unit_name(document["counted"]), *map(sentiment, tones)]
    for aspect in document["aspects"]:
        yield [aspect["name"], aspect["mentions"], aspect["students"], *(aspect["sentiment"][tone] for tone in tones)]


def name_of(report: Report) -> str:
    return f"{report.title} {report.document['term']}"


def pdf_of(report: Report) -> bytes:
    """Rendered on the first request, and kept for as long as nothing in it changes."""
    institution, extras, language = current_institution(), beside(report), translation.get_language()
    settings = [institution.name, institution.show_letters, institution.positiveness_bounds, institution.strength_bound]
    content = json.dumps([report.document, extras, settings], sort_keys=True).encode() + bytes(institution.logo)
    key = f"{language}:{hashlib.blake2b(content, digest_size=16).hexdigest()}"
    if (kept := report.pdfs.filter(key=key).values_list("content", flat=True).first()) is not None:
        return bytes(kept)
    rendered = pdf.render("reports/paper.html", report_parts.context(report.document, institution, extras))
    with transaction.atomic():
        # Text may have been withheld, or the draft rebuilt, while this was rendered.
        same = Report.objects.filter(pk=report.pk, redactions=report.redactions, built_at=report.built_at)
        if same.select_for_update().values_list("pk") and redaction_count() == report.redactions:
            report.pdfs.filter(key__startswith=f"{language}:").delete()
            CachedPdf.objects.create(report=report, key=key, content=rendered)
    return rendered


def send(access: Access, report: Report, what: File | dict[str, Any], action: str) -> HttpResponseBase:
    return downloads.send(access, what, action, name_of(report), report=str(report.pk))


def pdf_response(access: Access, pk: UUID) -> HttpResponseBase:
    report = open_report(access, pk)
    return send(access, report, File(name_of(report), "pdf", pdf_of(report)), "export.pdf")


def spreadsheet_response(access: Access, pk: UUID) -> HttpResponseBase:
    report = open_report(access, pk)
    workbook = workbooks.workbook(report_sheets(report.document))
    return send(access, report, File(name_of(report), "xlsx", workbook), "export.spreadsheet")


class _Pipe(RawIOBase):
    """What a zip writes into, emptied after each report. It cannot seek, so the zip never goes back."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: Any) -> int:
        self._parts.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        written, self._parts = b"".join(self._parts), []
        return written


def zipped(access: Access, keys: list[UUID], language: str) -> Iterator[bytes]:
    """The download starts at once and holds one report in memory. Each passes the gate when its turn comes."""
    pipe = _Pipe()
    with ZipFile(pipe, "w") as archive:
        for number, key in enumerate(keys, 1):
            with within(access.institution), translation.override(language), suppress(Http404):
                report = open_report(access_for(access.user), key)
                name = f"{number:04} {report.title}"
                archive.writestr(f"{report.scope}/{downloads.file_name(name, 'pdf')}", pdf_of(report))
                workbook = workbooks.workbook(report_sheets(report.document))
                archive.writestr(f"{report.scope}/{downloads.file_name(name, 'xlsx')}", workbook)
            yield pipe.take()
    yield pipe.take()


@requires(*READERS)
def as_pdf(request: TenantRequest, pk: UUID) -> HttpResponseBase:
    return pdf_response(request.access, pk)


@requires(*READERS)
def as_spreadsheet(request: TenantRequest, pk: UUID) -> HttpResponseBase:
    return spreadsheet_response(request.access, pk)


@requires(Role.UNIT)
def term_zip(request: TenantRequest, pk: UUID) -> HttpResponseBase:
    term = get_object_or_404(Term.objects, pk=pk)
    found = visible_reports(request.access).filter(term=term, audience=Audience.UNIT).order_by("title")
    keys = list(found.values_list("pk", flat=True))
    file = downloads.File(term.name, "zip", zipped(request.access, keys, get_language()))
    return downloads.send(request.access, file, "export.term", term, reports=len(keys))


@requires(Role.TUTOR)
def portfolio(request: TenantRequest) -> HttpResponseBase:
    past = my_modules.past_results(request.access)
    opened = (open_report(request.access, row["pk"]) for row in reversed(past["rows"]))
    reports = [report_parts.context(report.document, request.institution, beside(report)) for report in opened]
    tutor = Tutor.objects.filter(user=request.user).first() or request.user
    context = past | {"tutor": tutor, "reports": reports, "stylesheets": ["report.css"]}
    file = downloads.File(_("Teaching portfolio"), "pdf", pdf.render("reports/portfolio.html", context))
    return downloads.send(request.access, file, "export.portfolio")


@requires(Role.TUTOR)
def history_spreadsheet(request: TenantRequest) -> HttpResponseBase:
    figures = [_("Dimension"), _("Points on the scale"), _("Answers"), _("Mean"), _("Standard deviation"), _("Scale")]
    rows = [[pgettext("semester", "Term"), _("Class"), _("Responses"), *figures]]
    for row in my_modules.past_results(request.access)["rows"]:
        for total in row["figures"].values():
            numbers = [total["points"], total["n"], total["mean"], total["sd"], scale(total)]
            rows.append([row["term"], row["title"], row["responses"], dimension(total["key"]), *numbers])
    file = downloads.File(_("My history"), "xlsx", workbooks.workbook({_("My history"): rows}))
    return downloads.send(request.access, file, "export.history")
