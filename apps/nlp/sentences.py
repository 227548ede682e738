"""The one way to sentences that may be shown or modelled.

Readers outside the unit get of each what the unit last approved, less all that was hidden since.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce

from apps.accounts.models import Institution, current_institution
from apps.surveys.models import Answer, Cell, Offering

from .backlog import OFFERING
from .engine.names.narrowing import narrowed
from .engine.records import Match, Statement
from .models import Sentence

# Over cleared sentences. It is empty for one that readers get nothing of.
APPROVED_TEXT = Coalesce("approved_text", "masked")
# Analysed before Gnomi had points, so that having none says nothing.
WITHOUT_POINTS = Q(analysed_with="")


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
    """Call, in the same transaction, whenever a cleared sentence is hidden in any part, or loses a point."""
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


def reduced(statement: Statement, text: str, points: Iterable[Match]) -> Statement:
    """A statement of which only `text` may be read, so that no other of its words reaches a summary."""
    words = set(re.findall(r"\w+", text))
    kept = [place for place, form in enumerate(statement.forms) if words.issuperset(re.findall(r"\w+", form))]
    terms, forms = (tuple(own[place] for place in kept) for own in (statement.terms, statement.forms))
    return replace(statement, text=text, terms=terms, forms=forms, points=tuple(points))


def approved_statement(current: Statement, approved_text: str) -> Statement | None:
    """A statement with none of the words that wait for approval."""
    whole = (replace(match, start=0, end=len(approved_text)) for match in current.points)
    return reduced(current, approved_text, whole) if approved_text else None
