"""Erasing a name for good, from every field that declares people's text and all that was drawn from it."""

from collections.abc import Collection
from itertools import count
from uuid import UUID

from django.db import transaction

from apps.accounts import audit
from apps.accounts.access import Access
from apps.accounts.models import Erase, Place
from apps.accounts.models.declarations import Declaration
from apps.jobs import queue
from apps.nlp import backlog
from apps.nlp.analysis import erased_spans
from apps.nlp.engine.names.masks import masks_in
from apps.nlp.engine.names.name_keys import plain
from apps.nlp.sentences import note_redaction
from apps.reports.job_kinds import REDACT
from apps.reports.models import CachedPdf
from apps.studies.stored_words import erase_words
from apps.surveys import cells, gate, mixing
from apps.surveys.models import Answer

from . import text_fields
from .name_forms import Ticked


@transaction.atomic
def erase(access: Access, *, everywhere: Collection[str], as_name: Collection[str] = ()) -> None:
    """It reaches as far as this person's search does, and no further."""
    ticked, language, closed = Ticked(everywhere, as_name), access.institution.language, text_fields.closed_to(access)
    offerings, lemmas = _erase_answers(access, ticked)
    if Place.STUDIES not in closed:
        erase_words([*everywhere, *lemmas])
    fields = [one for one in text_fields.readable() if one.erase != Erase.NEVER and one.place not in closed]
    eraser = Eraser(ticked, language)
    for declaration in fields:
        if declaration.distinct:
            eraser.keep_distinct(declaration)
    others = sum(map(eraser.erase, fields))
    CachedPdf.objects.all().delete()
    note_redaction()
    queue.enqueue(REDACT, urgent=True, first=sorted({pk.hex for pk in offerings if pk}))
    queue.enqueue(queue.REFRESH)
    audit.record(access.user, "privacy.erase_name", answers=len(offerings), other_texts=others)


def _erase_answers(access: Access, ticked: Ticked) -> tuple[list[UUID | None], set[str]]:
    """The offering of each answer that changed, and the lemmas under which studies know the erased words."""
    every = gate.unmasked_answers(access).values_list("pk", "text", backlog.OFFERING)
    offerings, lemmas = [], set()
    for key, offering in [(key, offering) for key, text, offering in every.iterator() if ticked.may_be_in(text)]:
        [answer] = mixing.held(Answer.objects.select_for_update().filter(pk=key))
        language = answer.language or access.institution.language
        if spans := ticked.spans(answer.text, language, text_fields.masked_spans(key)):
            for terms, forms in answer.sentences.values_list("terms", "forms"):
                lemmas |= {term for term, form in zip(terms, forms, strict=True) if plain(form) in ticked.everywhere}
            mask = masks_in(language)["name"]
            erased_spans.rewrite(answer, [erased_spans.Edit(*span, mask) for span in spans])
            offerings.append(offering)
    cells.touch(offerings)
    queue.hurry(offerings)
    return offerings, lemmas


class Eraser:
    """Gives every copy of a text the same new wording, so rows that refer to a category or an aspect still find it."""

    def __init__(self, ticked: Ticked, language: str) -> None:
        self.ticked, self.language = ticked, language
        self._renamed: dict[str, str] = {}

    def _holds(self, text: str) -> bool:
        return bool(self.ticked.spans(text, self.language))

    def _masked(self, text: str) -> str:
        if text in self._renamed:
            return self._renamed[text]
        for start, end in reversed(self.ticked.spans(text, self.language)):
            text = text[:start] + masks_in(self.language)["name"] + text[end:]
        return text

    def _without_lines(self, text: str) -> str:
        return "\n".join(line for line in text.splitlines() if not self._holds(line))

    def keep_distinct(self, declaration: Declaration) -> None:
        """Number the names that would otherwise become the same."""
        names = {text for _key, text in text_fields.texts(declaration)}
        taken = {name.casefold() for name in (*names, *self._renamed.values())}
        for name in sorted(filter(self._holds, names - self._renamed.keys())):
            masked, longest = self._masked(name), declaration.field.max_length
            endings = (f" ({number})" if number > 1 else "" for number in count(1))
            choices = (masked[: longest and longest - len(ending)] + ending for ending in endings)
            self._renamed[name] = next(choice for choice in choices if choice.casefold() not in taken)
            taken.add(self._renamed[name].casefold())

    def erase(self, declaration: Declaration) -> int:
        """Returns the number of rows that held the name."""
        field, keys = declaration.field, {key for key, text in text_fields.texts(declaration) if self._holds(text)}
        change = self._without_lines if declaration.erase == Erase.LINE else self._masked
        for key in keys:
            row = text_fields.rows(declaration).filter(pk=key)
            if declaration.erase == Erase.ROW:
                row.delete()
                continue
            for value in row.select_for_update().values_list(field.name, flat=True):
                erased = text_fields.changed(declaration, value, change)
                # A mask can be longer than the name.
                row.update(**{field.name: erased[: field.max_length] if isinstance(erased, str) else erased})
        return len(keys)
