"""Asking for a language model's summary of each section, and laying into a document what its audience may read."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from uuid import UUID

from apps.accounts.digests import digest
from apps.accounts.models import current_institution
from apps.jobs import queue
from apps.surveys.gate import Audience

from ..job_kinds import WRITE
from ..models import Report, Ruling, Writing
from . import rulings
from .course_only import GAP
from .format import points_of
from .material import Document

POINTS = 8
SENTENCES_A_POINT = 30


def subject_of(report: Report) -> str:
    if report.offering_id:
        return report.offering_id.hex
    return ":".join((report.audience, report.term_id.hex, report.programme_id.hex if report.programme_id else "all"))


def statements(report: Report) -> dict[str, set[str]]:
    """What each of a report's writings may show its readers now."""
    if not report.writings:
        return {}
    subject = subject_of(report)
    who = rulings.reader(report.audience, report.class_group_id, report.tutor_id)
    has = rulings.contents(report.document, report.sources)
    ruled = {key: ruling for key, ruling in rulings.of(subject).items() if not rulings.undermined(ruling, who, has)}
    return {
        writing.key: {text for one in writing.statements if (text := rulings.shown(one, ruled, report.audience))}
        for writing in Writing.objects.filter(subject=subject, key__in=report.writings).defer("themes")
    }


def _points_in(document: Document, place: int) -> list[tuple[Document, list[int]]]:
    """The leading points that several of a section's sentences make, each with its plainest ones."""
    found = []
    for point in points_of(document):
        refs = [ref for ref in point["refs"] if document["sentences"][ref]["section"] == place]
        if len(refs) > 1:
            chosen = refs[:SENTENCES_A_POINT]
            found.append(((point["overall"], -len(refs), -point["students"], point["label"], chosen), point, chosen))
    return [(point, refs) for _rank, point, refs in sorted(found, key=lambda one: one[0])[:POINTS]]


class Attacher:
    def __init__(self, subject: str) -> None:
        self.subject = subject

    @cached_property
    def _writings(self) -> dict[str, Writing]:
        return {writing.key: writing for writing in Writing.objects.filter(subject=self.subject)}

    @cached_property
    def _rulings(self) -> dict[str, Ruling]:
        return rulings.of(self.subject)

    def attach(
        self,
        document: Document,
        sources: list[str],
        cells: Iterable[UUID],
        group: UUID | None = None,
        tutor: UUID | None = None,
    ) -> None:
        """`group` is the class that the document is about, and `tutor` its one reader, where it has them."""
        institution, audience = current_institution(), document["audience"]
        if institution.language_model and (document["scope"] != Report.Scope.CLASS or institution.write_for_classes):
            who, has = rulings.reader(audience, group, tutor), rulings.contents(document, sources, cells)
            for place, section in enumerate(document["sections"]):
                if section["mode"] == "summary" and (chosen := _points_in(document, place)):
                    name = f"{section['key']}:{group.hex}:{digest(section['tutor'])}" if group else section["key"]
                    writing = self._writing(document, chosen, sources, name)
                    if audience != Audience.UNIT:
                        rulings.hold_back(writing, self._rulings, who, has)
                    section["written"] = self._written(writing, audience, chosen, sources)

    def _writing(
        self, document: Document, chosen: list[tuple[Document, list[int]]], sources: list[str], section: str
    ) -> Writing:
        said = {ref: document["sentences"][ref]["text"] for _, refs in chosen for ref in refs}
        themes = [{"label": point["label"], "sentences": [sources[ref] for ref in refs]} for point, refs in chosen]
        texts = digest([said[ref] for _, refs in chosen for ref in refs])
        key = digest(current_institution().language_model, document["language"], themes, texts)
        if key not in self._writings:
            for theme, (point, refs) in zip(themes, chosen, strict=True):
                theme["point"] = point["point"] or digest(point["label"])
                if document["course_only"]:
                    theme["clauses"] = {sources[ref]: said[ref] for ref in refs if GAP in said[ref]}
            defaults = {"themes": themes, "texts": texts, "section": section}
            self._writings[key] = Writing.objects.get_or_create(subject=self.subject, key=key, defaults=defaults)[0]
        writing = self._writings[key]
        if writing.state == Writing.State.WAITING:
            queue.enqueue_with_others(WRITE, writing=writing.pk.hex)
        return writing

    def _without_repeats(self, writing: Writing) -> list[Document]:
        """A rewording stands under one point, its own if it can, though it replaced statements under several."""
        homes: dict[Ruling, list[Document]] = defaultdict(list)
        for statement in writing.statements:
            ruling = rulings.verdict(statement, self._rulings)
            if ruling and ruling.wording and statement["theme"] is not None:
                own = writing.themes[statement["theme"]]["point"] in ruling.points
                homes[ruling].insert(0 if own else len(homes[ruling]), statement)
        repeats = [statement for _kept, *others in homes.values() for statement in others]
        return [statement for statement in writing.statements if statement not in repeats]

    def _written(
        self, writing: Writing, audience: str, chosen: list[tuple[Document, list[int]]], sources: list[str]
    ) -> Document:
        read = [ref for _, refs in chosen for ref in refs]
        refs = {sources[ref]: ref for ref in read}
        shown = [
            {
                "theme": None if statement["theme"] is None else chosen[statement["theme"]][0]["label"],
                "text": text,
                "reworded": text != statement["text"],
                "refs": [refs[sentence] for sentence in statement["sentences"]],
            }
            for statement in self._without_repeats(writing)
            if (text := rulings.shown(statement, self._rulings, audience))
        ]
        if not shown:
            status = "waiting" if writing.state in (Writing.State.WRITTEN, Writing.State.ACCEPTED) else writing.state
            return {"status": status, "key": writing.key} | ({"failure": writing.failure} if writing.failure else {})
        return {
            "status": "written",
            "key": writing.key,
            "model": writing.model,
            "edited": writing.edited,
            "dropped": writing.dropped,
            **({"incomplete": True} if writing.left_out else {}),
            "read": read,
            "statements": shown,
        }
