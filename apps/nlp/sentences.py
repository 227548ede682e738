"""The one way to sentences that may be shown or modelled.

Readers outside the unit get of each what the unit last approved, less all that was hidden since.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from uuid import UUID

from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce

from apps.accounts.models import Institution, current_institution
from apps.surveys.models import Answer, Cell, Offering

from .backlog import OFFERING
from .engine.names.narrowing import narrowed
from .engine.records import Statement
from .models import Sentence

# Over cleared sentences. It is empty for one that readers get nothing of.
APPROVED_TEXT = Coalesce("approved_text", "masked")


def cleared(cells: QuerySet[Cell] | None = None) -> QuerySet[Sentence]:
    """Cleared sentences, within `cells` if given. Read `masked` from them, never their answer's text.

    Those that a rule dropped are among them: they belong in their comment, but in no summary or count.
    """
    found = Sentence.objects.filter(state=Sentence.State.CLEAR).defer("reading")
    return found if cells is None else found.filter(answer__response__cell__in=cells)


def used(cells: QuerySet[Cell] | None = None) -> QuerySet[Sentence]:
    """The cleared sentences that no rule dropped. Only these are summarised, counted or modelled."""
    return cleared(cells).filter(dropped="")


def note_redaction() -> None:
    """Call, in the same transaction, whenever a cleared sentence is withheld, flagged, masked anew or erased."""
    Institution.objects.filter(pk=current_institution().pk).update(redactions=F("redactions") + 1)


def redaction_count() -> int:
    return Institution.objects.filter(pk=current_institution().pk).values_list("redactions", flat=True).get()


def text_for_readers(sentence: Sentence) -> str:
    if sentence.state != Sentence.State.CLEAR:
        return ""
    return sentence.masked if sentence.approved_text is None else sentence.approved_text


def approved_answers(answers: Collection[UUID]) -> set[UUID]:
    """Those whose comments were approved. Lock their offerings first, so that none is approved meanwhile."""
    return set(Answer.objects.filter(pk__in=answers, response__cell__comments_open=True).values_list("pk", flat=True))


def keep_approved(sentences: Iterable[Sentence], before: Mapping[UUID, str], answers: Collection[UUID]) -> None:
    """Let changed sentences of the approved `answers` show no more than `before`, what readers got until the change."""
    for sentence in sentences:
        sentence.approved_text = None
        if sentence.answer_id in answers and sentence.state == Sentence.State.CLEAR:
            kept = narrowed(before.get(sentence.pk, ""), sentence.masked)
            sentence.approved_text = None if kept == sentence.masked else kept


def approve_text(offerings: Collection[Offering]) -> None:
    """From now on their readers get each sentence as it stands."""
    awaiting = Sentence.objects.filter(approved_text__isnull=False, **{f"answer__{OFFERING}__in": offerings})
    awaiting.update(approved_text=None)


def approved_statement(current: Statement, approved_text: str) -> Statement | None:
    """A statement with none of the words that wait for approval."""
    if not approved_text:
        return None
    words = set(re.findall(r"\w+", approved_text))
    kept = [place for place, form in enumerate(current.forms) if words.issuperset(re.findall(r"\w+", form))]
    terms, forms = (tuple(own[place] for place in kept) for own in (current.terms, current.forms))
    points = tuple(replace(match, start=0, end=len(approved_text)) for match in current.points)
    return replace(current, text=approved_text, terms=terms, forms=forms, points=points)
