"""Asking for a language model's summary of each section, and laying the finished ones into a document."""

from functools import cached_property

from apps.accounts.models import current_institution
from apps.jobs import queue
from apps.nlp.inputs import digest

from ..building.kinds import WRITE
from ..documents.material import Document
from ..models import Report, Writing
from .showing import shown_states

THEMES = 8
SENTENCES_A_THEME = 30


class Attacher:
    def __init__(self, subject: str) -> None:
        self.subject = subject

    @cached_property
    def _writings(self) -> dict[str, Writing]:
        return {writing.key: writing for writing in Writing.objects.filter(subject=self.subject)}

    def attach(self, document: Document, sources: list[str]) -> None:
        institution = current_institution()
        if institution.language_model and (document["scope"] != Report.Scope.CLASS or institution.write_for_classes):
            for section in document["sections"]:
                if section["themes"]:
                    section["written"] = self._written(document, section, sources)

    def _written(self, document: Document, section: Document, sources: list[str]) -> Document:
        chosen = [(theme["label"], theme["refs"][:SENTENCES_A_THEME]) for theme in section["themes"][:THEMES]]
        read = [ref for _, refs in chosen for ref in refs]
        themes = [{"label": label, "sentences": [sources[ref] for ref in refs]} for label, refs in chosen]
        texts = digest([document["sentences"][ref]["text"] for ref in read])
        key = digest(current_institution().language_model, document["language"], themes, texts)
        if key not in self._writings:
            defaults = {"themes": themes, "texts": texts}
            self._writings[key] = Writing.objects.get_or_create(subject=self.subject, key=key, defaults=defaults)[0]
        writing = self._writings[key]
        if writing.state == Writing.State.WAITING:
            queue.enqueue(WRITE, writing=writing.pk.hex)
        if writing.state not in shown_states(document["audience"]):
            status = "waiting" if writing.state == Writing.State.WRITTEN else writing.state
            return {"status": status, "key": key} | ({"failure": writing.failure} if writing.failure else {})
        refs = {sources[ref]: ref for ref in read}
        return {
            "status": "written",
            "key": key,
            "model": writing.model,
            "edited": writing.edited,
            "dropped": writing.dropped,
            "read": read,
            "statements": [
                {
                    "theme": None if statement["theme"] is None else chosen[statement["theme"]][0],
                    "text": statement["text"],
                    "refs": [refs[sentence] for sentence in statement["sentences"]],
                }
                for statement in writing.statements
            ],
        }
