"""Which analyses no longer match the rules, roster, codebook or models, and running them again."""

from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy

from apps.accounts import audit
from apps.accounts.models import User
from apps.jobs import queue
from apps.surveys.models import Answer

from ..backlog import OFFERING
from . import inputs

_FIELDS = (OFFERING, "response__class_group", "language", "question__purpose", "analysed")
UNDER_WAY = gettext_lazy("The analysis is running again. Your review decisions are kept.")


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


def rerun(user: User | None, answers: QuerySet[Answer] | None = None, subject: object = "") -> int:
    """Have the stale ones among `answers` analysed again, log who asked, and return their number."""
    answers = Answer.objects.all() if answers is None else answers
    stamps = sorted({stamp for _, stamp in _stale(answers)})
    with transaction.atomic():
        audit.record(user, "admin.rerun", subject)
        queue.enqueue(queue.REFRESH)
        return sum(
            answers.filter(analysed__in=stamps[start : start + 5000]).update(analysed="")
            for start in range(0, len(stamps), 5000)
        )
