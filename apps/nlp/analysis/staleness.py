"""Which analyses no longer match the rules, roster, codebook or models, and running them again."""

from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from apps.jobs import queue
from apps.surveys.models import Answer

from . import inputs

_FIELDS = ("response__class_group__offering", "response__class_group", "language", "question__purpose", "analysed")


def _stale(answers: QuerySet[Answer]) -> set[tuple[UUID | None, str]]:
    current = inputs.current()
    rows = answers.exclude(analysed="").values_list(*_FIELDS).distinct()
    return {
        (offering, stamp)
        for offering, class_id, language, purpose, stamp in rows
        if stamp != current.stamp(class_id, language, purpose)
    }


def stale_offerings(answers: QuerySet[Answer] | None = None) -> set[UUID | None]:
    """The offerings with a stale analysis among `answers` (default: all). None stands for surveys of no module."""
    return {offering for offering, _ in _stale(Answer.objects.all() if answers is None else answers)}


def rerun(answers: QuerySet[Answer] | None = None) -> int:
    """Have the stale ones among `answers` analysed again, and return their number. People's decisions are kept."""
    answers = Answer.objects.all() if answers is None else answers
    stamps = sorted({stamp for _, stamp in _stale(answers)})
    with transaction.atomic():
        queue.enqueue(queue.REFRESH)
        return sum(
            answers.filter(analysed__in=stamps[start : start + 5000]).update(analysed="")
            for start in range(0, len(stamps), 5000)
        )
