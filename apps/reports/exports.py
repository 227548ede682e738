"""An opened report as a PDF or a workbook, and a term's reports as a zip."""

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
from django.utils import translation

from apps.accounts import downloads
from apps.accounts.access import Access, access_for
from apps.accounts.downloads import File
from apps.accounts.models import current_institution, within
from apps.nlp import cleared

from . import pdf, reading, spreadsheets
from .models import CachedPdf, Report
from .presenting import numbers, page
from .presenting.beside import beside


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
    rendered = pdf.render("reports/paper.html", page.context(report.document, institution, extras))
    with transaction.atomic():
        # Text may have been withheld, or the draft rebuilt, while this was rendered.
        same = Report.objects.filter(pk=report.pk, redactions=report.redactions, built_at=report.built_at)
        if same.select_for_update().values_list("pk") and cleared.redactions() == report.redactions:
            report.pdfs.filter(key__startswith=f"{language}:").delete()
            CachedPdf.objects.create(report=report, key=key, content=rendered)
    return rendered


def send(access: Access, report: Report, what: File | dict[str, Any], action: str) -> HttpResponseBase:
    return downloads.send(access, what, action, name_of(report), report=str(report.pk))


def pdf_response(access: Access, pk: UUID) -> HttpResponseBase:
    report = reading.open_report(access, pk)
    return send(access, report, File(name_of(report), "pdf", pdf_of(report)), "export.pdf")


def spreadsheet_response(access: Access, pk: UUID) -> HttpResponseBase:
    report = reading.open_report(access, pk)
    workbook = spreadsheets.workbook(numbers.sheets(report.document))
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
                report = reading.open_report(access_for(access.user), key)
                name = f"{number:04} {report.title}"
                archive.writestr(f"{report.scope}/{downloads.file_name(name, 'pdf')}", pdf_of(report))
                workbook = spreadsheets.workbook(numbers.sheets(report.document))
                archive.writestr(f"{report.scope}/{downloads.file_name(name, 'xlsx')}", workbook)
            yield pipe.take()
    yield pipe.take()
