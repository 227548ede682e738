"""What becomes of stored analyses once Gnomi ships other models.

Those of approved offerings wait until the unit asks: a name or an alert that only the new models find would leave the
released reports at once. The rest are analysed again unasked. Until then, no report is built from either, but an
outline still opens with its sentences as they are stored.
"""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from apps.surveys.models import Answer, Cell, Offering

from ..backlog import OFFERING
from ..models import Decision, Sentence
from . import inputs, sentence_rows


def _earlier() -> QuerySet[Sentence]:
    return Sentence.objects.exclude(analysed_with=inputs.shipped_models())


def cells_behind() -> QuerySet[Cell]:
    """The cells with a sentence that earlier models analysed."""
    return Cell.objects.filter(Exists(_earlier().filter(answer__response__cell=OuterRef("pk"))))


def earlier_models(cells: QuerySet[Cell]) -> list[str]:
    """The digests of those that analysed any sentence of these cells."""
    sentences = _earlier().filter(answer__response__cell__in=cells)
    return sorted(sentences.values_list("analysed_with", flat=True).distinct())


def offerings_behind(offerings: QuerySet[Offering]) -> set[UUID]:
    return set(cells_behind().filter(offering__in=offerings).values_list("offering", flat=True))


def analyse_unapproved_again() -> None:
    answers = Answer.objects.filter(**{f"{OFFERING}__approved_at": None}).exclude(analysed="")
    if answers.filter(Exists(_earlier().filter(answer=OuterRef("pk")))).exists():
        # An answer that was erased whole has no sentence to tell its models by.
        own = Sentence.objects.filter(answer=OuterRef("pk"), analysed_with=inputs.shipped_models())
        answers.filter(~Exists(own)).update(analysed="")


def confirmed_masks(sentences: Iterable[Sentence]) -> list[Decision]:
    """Whoever cleared a sentence with a doubtful name masked decided on that mask, which new models might not put."""
    return [
        Decision(answer_id=row.answer_id, start=row.start + f.start, end=row.start + f.end, action=Decision.Action.MASK)
        for row in sentences
        if sentence_rows.by_earlier_models(row) and row.state in (Sentence.State.CLEAR, Sentence.State.HELD)
        for f in sentence_rows.findings(row.findings)
        if f.doubtful
    ]
