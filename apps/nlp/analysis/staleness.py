"""Which analyses no longer match the rules, roster, codebook or models, and running them again.

An answer is current only while it bears the present stamp, so a change leaves none current by oversight. The job in
`checks.py` then gives the new stamp to those that come out the same, and marks the others.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils.translation import gettext_lazy

from apps.accounts import audit
from apps.accounts.digests import digest
from apps.accounts.models import User
from apps.jobs import queue
from apps.jobs.models import Job
from apps.surveys.models import Answer, Offering

from ..backlog import CHECK, CHECK_AND_ANALYSE, OFFERING
from . import basis, chunks, inputs
from .basis import Basis, Change

CHUNK = 4000
# So few are taken to their reports without waiting for the institution's other work.
FEW_OFFERINGS = 50
_KIND = ("response__class_group", "language", "question__purpose", "analysed")
UNDER_WAY = gettext_lazy("The analysis is running again. Your review decisions are kept.")


@dataclass(frozen=True)
class Behind:
    """An answer without the present stamp. `marked` is what it bears once a check has found that it would differ.

    `since` is what it was analysed with. That is unknown if, say, its class has other tutors now.
    """

    stamp: str
    marked: str
    settled: bool
    since: Basis | None = None
    change: Change = Change.NONE

    @property
    def in_doubt(self) -> bool:
        """Whether it is as likely as any other answer to be untouched."""
        return self.since is not None and not self.settled


class Judge:
    def __init__(self, current: inputs.Inputs) -> None:
        self.current = current
        self.behind = cache(self._behind)
        self._change = cache(lambda place, language: current.basis.change_since(self._earlier[place], language))

    @cached_property
    def _earlier(self) -> list[Basis]:
        return basis.recorded()

    def _behind(self, class_id: UUID | None, language: str, purpose: str, stamp: str) -> Behind | None:
        team = self.current.team(class_id)
        present = self.current.basis.stamp(team, language, purpose)
        if stamp == present:
            return None
        marked = digest("differs", present)
        for place, earlier in enumerate(self._earlier if stamp != marked else ()):
            if stamp == earlier.stamp(team, language, purpose):
                change = self._change(place, language)
                return Behind(present, marked, Change.MODELS in change, earlier, change)
        return Behind(present, marked, stamp == marked)


class _Group(NamedTuple):
    offering: UUID | None
    behind: Behind
    answers: int
    stamp: str


def _groups(answers: QuerySet[Answer] | None, current: inputs.Inputs | None = None) -> Iterator[_Group]:
    analysed = (Answer.objects.all() if answers is None else answers).exclude(analysed="")
    if rows := list(analysed.order_by().values_list(OFFERING, *_KIND).annotate(Count("pk"))):
        judge = Judge(current or inputs.current({row[1] for row in rows}))
        for offering, class_id, language, purpose, stamp, count in rows:
            if behind := judge.behind(class_id, language, purpose, stamp):
                yield _Group(offering, behind, count, stamp)


def _given_up() -> set[str]:
    return {item.split("/")[0] for item in queue.failed_items(CHECK)}


class Outdated(NamedTuple):
    """Offerings, with None for surveys of no module. Those that are `unchecked` have no answer known to be stale."""

    stale: set[UUID | None]
    unchecked: set[UUID | None]


def outdated(answers: QuerySet[Answer] | None = None) -> Outdated:
    """Among `answers` (default: all)."""
    groups = list(_groups(answers))
    given_up = _given_up() if groups else ()
    stale = {one.offering for one in groups if not one.behind.in_doubt or chunks.subject(one.offering) in given_up}
    return Outdated(stale, {one.offering for one in groups} - stale)


def stale_offerings(answers: QuerySet[Answer] | None = None) -> set[UUID | None]:
    """The offerings with an answer that is not known to be current."""
    return {one.offering for one in _groups(answers)}


def _enqueue(kind: str, groups: list[_Group]) -> UUID | None:
    counts = Counter[UUID | None]()
    for one in groups:
        counts[one.offering] += one.answers
    items = chunks.items(sorted(counts.items(), key=lambda pair: chunks.subject(pair[0])), CHUNK)
    return queue.enqueue_items(kind, items, limit=CHUNK)


def plan_checks() -> bool:
    """Queue the checking of whatever changed, and say whether there was any."""
    if not Answer.objects.exclude(analysed="").exists():
        return False
    current = inputs.current()
    basis.record(current.basis)
    groups = list(_groups(None, current))
    basis.keep_only({current.basis.key, *(one.behind.since.key for one in groups if one.behind.since)})
    return _plan_checks(groups)


def hurry_checks(offerings: QuerySet[Offering]) -> None:
    """The same for some offerings, without waiting for the institution's other work.

    A tutor whom their import added puts all others in doubt too, so those are included unless a check is under way.
    """
    under_way = Job.objects.filter(kind__in=(CHECK, CHECK_AND_ANALYSE), state__in=Job.ACTIVE).exists()
    if not under_way and basis.has_other_than(inputs.current(()).basis):
        answers = Answer.objects.all()
    else:
        answers = Answer.objects.filter(chunks.in_offerings(offerings))
    _plan_checks(list(_groups(answers)))


def _plan_checks(groups: list[_Group]) -> bool:
    given_up = _given_up()
    due = [one for one in groups if not one.behind.settled and chunks.subject(one.offering) not in given_up]
    _enqueue(CHECK, due)
    return bool(due)


def rerun(user: User | None, answers: QuerySet[Answer] | None = None, subject: object = "") -> int:
    """Have the stale ones among `answers` analysed again, and log who asked. `answers` are whole offerings'.

    Returns how many may be stale. Of those that are yet to be checked, a job picks the ones that the change touches.
    """
    answers = Answer.objects.all() if answers is None else answers
    groups, given_up = list(_groups(answers)), _given_up()
    later = [one for one in groups if one.behind.in_doubt and chunks.subject(one.offering) not in given_up]
    now = {(one.offering, one.stamp) for one in groups} - {(one.offering, one.stamp) for one in later}
    rows = answers.exclude(analysed="").values_list("pk", OFFERING, "analysed").iterator() if now else ()
    keys = sorted(pk for pk, offering, stamp in rows if (offering, stamp) in now)
    with transaction.atomic():
        audit.record(user, "admin.rerun", subject)
        for start in range(0, len(keys), CHUNK):
            Answer.objects.filter(pk__in=keys[start : start + CHUNK]).update(analysed="")
        checking, offerings = _enqueue(CHECK_AND_ANALYSE, later), {one.offering for one in groups}
        if len(offerings) <= FEW_OFFERINGS:
            queue.hurry(offerings, follows=checking)
        queue.enqueue(queue.REFRESH)
    return sum(one.answers for one in groups)
