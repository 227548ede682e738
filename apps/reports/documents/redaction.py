"""Taking withheld and erased text out of a stored document. Its ratings stay as they were."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from django.db import transaction
from django.db.models import F, Q

from apps.nlp.engine.names.narrowing import narrowed
from apps.nlp.engine.summaries.themes import LEAST_STUDENTS
from apps.nlp.engine.text import fold
from apps.nlp.sentences import APPROVED_TEXT, cleared, redaction_count
from apps.surveys.gate import Audience

from ..models import Report
from . import from_cells, written_text
from .audiences import Reader
from .format import synopsis
from .material import Document


def _stems(texts: Iterable[str]) -> set[str]:
    """A label may put a student's word in another case or spelling, so words are compared by their beginnings."""
    return {word[:5] for text in texts for word in re.findall(r"\w+", fold(text))}


def redact(document: Document, texts: Sequence[str | None]) -> bool:
    """`texts` holds each sentence's cleared text as it is now, or None. Says whether the document changed.

    A document only ever loses words. One that was unmasked meanwhile waits for the next version.
    """
    sentences = document["sentences"]
    kept = {ref: narrowed(entry["text"], texts[ref] or "") for ref, entry in enumerate(sentences) if entry}
    touched = {ref for ref, text in kept.items() if text != sentences[ref]["text"]}
    if not touched:
        return False
    gone = _stems(sentences[ref]["text"] for ref in touched)
    for ref in touched:
        sentences[ref] = sentences[ref] | {"text": kept[ref]} if kept[ref] else None

    def remaining(refs: list[int]) -> list[int]:
        return [ref for ref in refs if sentences[ref]]

    def themes(before: list[Document]) -> list[Document]:
        """A point loses a student with each sentence, since a document does not say which sentences are one person's.

        Any other theme stands while the sentences that remain hold its label's words.
        """
        standing = []
        for theme in before:
            refs, sources = remaining(theme["refs"]), [ref for ref in theme["label_refs"] if ref not in touched]
            lost = (_stems([theme["label"]]) & gone) - _stems(sentences[ref]["text"] for ref in (*refs, *sources))
            worded = sources and (not lost or touched.isdisjoint([*theme["refs"], *theme["label_refs"]]))
            if theme.get("point"):
                if (students := theme["students"] - len(theme["refs"]) + len(refs)) >= LEAST_STUDENTS:
                    standing.append(theme | {"refs": refs, "students": students})
            elif worded:
                standing.append(theme | {"refs": refs, "label_refs": sources})
        return standing

    document["keep"], document["change"] = themes(document["keep"]), themes(document["change"])
    for aspect in document["aspects"]:
        aspect["summary"] = remaining(aspect["summary"])
    for section in document["sections"]:
        quoted = remaining([quote["ref"] for quote in section["quotes"]])
        section["quotes"] = [{"text": sentences[ref]["text"], "ref": ref} for ref in quoted]
        section["comments"] = [refs for comment in section["comments"] if (refs := remaining(comment))]
        section["themes"] = themes(section["themes"])
        section["summary"] = synopsis(document, section, document["language"])
        # The model read more than it cited, so its whole text goes if any sentence that it was sent does.
        if section["written"] and touched.intersection(section["written"].get("read", ())):
            section["written"] = {"status": "withdrawn"}
    return True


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
    if redact(report.document, _texts(report)) | redact_written(report.document, written_text.statements(report)):
        with transaction.atomic():
            unchanged.update(document=report.document, redactions=redactions, digest="")
            report.pdfs.all().delete()
    else:
        unchanged.update(redactions=redactions)
    report.redactions = redactions
    return report


def _texts(report: Report) -> list[str | None]:
    sentences = cleared()
    if report.audience == Audience.COLLEAGUES:
        sentences = sentences.filter(about_staff=False)
    texts: dict[str, str] = {}
    text = F("masked") if report.state == Report.State.DRAFT else APPROVED_TEXT
    for start in range(0, len(report.sources), 5000):
        rows = sentences.filter(pk__in=report.sources[start : start + 5000]).values_list("pk", text)
        texts |= {pk.hex: words for pk, words in rows}
    if report.audience == Audience.TUTOR and texts:
        # A word may since have been found to be another tutor's name.
        reader = Reader(report.audience, report.tutor_id)
        own = (line for placed in from_cells.comments(Q(reports=report)) for line in reader.lines(placed.lines))
        texts = {line.key: texts[line.key] for line in own if line.key in texts}
    return [texts.get(key) for key in report.sources]


def check_all(**among: object) -> None:
    """Take withheld and erased text out of stored documents and their PDFs, without waiting for a reader."""
    behind = Report.objects.filter(**among).exclude(redactions=F("institution__redactions"))
    for pk in list(behind.values_list("pk", flat=True)):
        if report := Report.objects.filter(pk=pk).first():
            checked(report)
