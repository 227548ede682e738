"""What readers outside the unit get of a sentence: what the unit last approved, less all that was hidden since."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from uuid import UUID

from django.db.models.functions import Coalesce

from apps.surveys.models import Answer, Offering

from .engine.names.narrowing import narrowed
from .engine.records import Statement
from .models import Sentence
from .waiting import OFFERING

# Over cleared sentences. It is empty for one that readers get nothing of.
TEXT = Coalesce("approved_text", "masked")


def text(sentence: Sentence) -> str:
    if sentence.state != Sentence.State.CLEAR:
        return ""
    return sentence.masked if sentence.approved_text is None else sentence.approved_text


def among(answers: Collection[UUID]) -> set[UUID]:
    """Those whose comments were approved. Lock their offerings first, so that none is approved meanwhile."""
    return set(Answer.objects.filter(pk__in=answers, response__cell__comments_open=True).values_list("pk", flat=True))


def keep(sentences: Iterable[Sentence], before: Mapping[UUID, str], answers: Collection[UUID]) -> None:
    """Let changed sentences of the approved `answers` show no more than `before`, their `text` until the change."""
    for sentence in sentences:
        sentence.approved_text = None
        if sentence.answer_id in answers and sentence.state == Sentence.State.CLEAR:
            kept = narrowed(before.get(sentence.pk, ""), sentence.masked)
            sentence.approved_text = None if kept == sentence.masked else kept


def approve(offerings: Collection[Offering]) -> None:
    """From now on their readers get each sentence as it stands."""
    awaiting = Sentence.objects.filter(approved_text__isnull=False, **{f"answer__{OFFERING}__in": offerings})
    awaiting.update(approved_text=None)


def statement(current: Statement, approved_text: str) -> Statement | None:
    """A statement with none of the words that wait for approval, since labels are made of its terms."""
    if not approved_text:
        return None
    words = set(re.findall(r"\w+", approved_text))
    kept = [place for place, form in enumerate(current.forms) if words.issuperset(re.findall(r"\w+", form))]
    terms, forms, tags = (tuple(own[place] for place in kept) for own in (current.terms, current.forms, current.tags))
    return replace(current, text=approved_text, terms=terms, forms=forms, tags=tags)
