"""Keeping stored documents to what may still be shown. Their ratings stay as they were."""

from collections.abc import Collection, Mapping

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from apps.jobs.registry import Progress
from apps.nlp import library
from apps.nlp.analysis import sentence_rows
from apps.nlp.engine.points.library import Library
from apps.nlp.models import Correction
from apps.nlp.sentences import APPROVED_TEXT, cleared, redaction_count

from ..models import Report
from . import course_only, from_cells, written_text
from .audiences import Reader
from .material import Document
from .recount import Now, redact


def redact_written(document: Document, allowed: Mapping[str, Collection[str]]) -> bool:
    """`allowed` holds the statements that each writing may still show, by its key. Says whether any other went."""
    changed = False
    for section in document["sections"]:
        if (written := section["written"]) and written["status"] == "written":
            kept = [one for one in written["statements"] if one["text"] in allowed.get(written["key"], ())]
            if kept != written["statements"]:
                gone = {"status": "withdrawn", "key": written["key"]}
                section["written"], changed = written | {"statements": kept, "edited": True} if kept else gone, True
    return changed


def checked(report: Report) -> Report:
    redactions = redaction_count()
    if report.redactions == redactions:
        return report
    unchanged = Report.objects.filter(pk=report.pk, redactions=report.redactions, built_at=report.built_at)
    document, points = report.document, library.current()
    if redact(document, _now(report, points), points) | redact_written(document, written_text.statements(report)):
        with transaction.atomic():
            unchanged.update(document=report.document, redactions=redactions, digest="")
            report.pdfs.all().delete()
    else:
        unchanged.update(redactions=redactions)
    report.redactions = redactions
    return report


def author_of(document: Document) -> str:
    """The field of a sentence that tells whom the document counts it under."""
    return "answer__response" if document["counted"] == "students" else "answer"


def _now(report: Report, points: Library) -> list[Now | None]:
    text = F("masked") if report.state == Report.State.DRAFT else APPROVED_TEXT
    author = author_of(report.document)
    span = {"answer": OuterRef("answer"), "start__lt": OuterRef("end"), "end__gt": OuterRef("start")}
    corrected = Exists(Correction.objects.filter(field="points", **span))
    found = {}
    for start in range(0, len(report.sources), 5000):
        rows = cleared().filter(pk__in=report.sources[start : start + 5000])
        for pk, words, by, given, own in rows.values_list("pk", text, author, corrected, "points"):
            found[pk.hex] = Now(words, by, sentence_rows.points_made(own, points) if given else None)
    reader = Reader(report.audience, report.tutor_id, points)
    if found and not reader.knows_of_all:
        found = _for_tutors(report, reader, found)
    return [found.get(key) for key in report.sources]


def _for_tutors(report: Report, reader: Reader, found: dict[str, Now]) -> dict[str, Now]:
    """A word may since have been found to be another tutor's name, or an answer to be about staff."""
    if reader.course_only and not report.document["course_only"]:
        # It was issued before there were points, and keeps to the rule under which it was approved.
        allowed = cleared(report.cells.all()).filter(about_staff=False).values_list("pk", flat=True)
        return {pk.hex: found[pk.hex] for pk in allowed if pk.hex in found}
    answers = from_cells.comments(Q(reports=report))
    lines = {line.key: line.statement for placed in answers for line in reader.lines(placed.lines)}
    if not reader.course_only:
        return {key: now for key, now in found.items() if key in lines}
    kept = {}
    for key, entry in zip(report.sources, report.document["sentences"], strict=True):
        statement = lines.get(key) if entry and key in found else None
        if statement and all(course_only.holds(text, entry["text"]) for text in (statement.text, found[key].text)):
            kept[key] = found[key]._replace(text=entry["text"])
    return kept


def unchecked() -> QuerySet[Report]:
    """The reports that may hold text which has been hidden since."""
    return Report.objects.filter(outline=False).exclude(redactions=F("institution__redactions"))


def check_all(*, most: int | None = None, progress: Progress | None = None, **among: object) -> int:
    """Take withheld and erased text out of stored documents and their PDFs, without waiting for a reader.

    Returns how many it looked at.
    """
    keys = list(unchecked().filter(**among).values_list("pk", flat=True).distinct()[:most])
    for done, pk in enumerate(keys):
        if progress:
            progress(done, len(keys))
        if report := Report.objects.filter(pk=pk).first():
            checked(report)
    return len(keys)
