"""Sharing answers out among jobs, whose items name offerings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import Q, QuerySet

from apps.surveys.models import Answer, Class, Offering, Response

from ..backlog import NO_MODULE, OFFERING


class Stored(NamedTuple):
    pk: UUID
    text: str
    purpose: str
    class_id: UUID | None
    offering_id: UUID | None
    language: str
    stamp: str


def subject(offering: UUID | None) -> str:
    return offering.hex if offering else NO_MODULE


def items(counts: Iterable[tuple[UUID | None, int]], size: int) -> list[tuple[str, int]]:
    """Weighted items for offerings with so many answers each."""
    return [
        (f"{subject(offering)}/{part}/{parts}", ceil(answers / parts))
        for offering, answers in counts
        for parts in [ceil(answers / size)]
        for part in range(parts)
    ]


def in_offerings(offerings: QuerySet[Offering]) -> Q:
    """The condition on an answer that it is to one of these."""
    return Q(response__in=Response.objects.filter(class_group__offering__in=offerings))


def answers_of(items: Sequence[str], which: Q) -> Iterator[Stored]:
    """An item names an offering and one of its equal ranges of keys, which are random and so evenly filled."""
    offerings = defaultdict(list)
    for subject, part, parts in (item.split("/") for item in items):
        offerings[subject == NO_MODULE, int(part), int(parts)].append(subject)
    for (no_module, place, count), subjects in offerings.items():
        # Asked by way of the classes, or SQLite would go through every waiting answer for each chunk.
        where = Q(class_group=None) if no_module else Q(class_group__in=Class.objects.filter(offering__in=subjects))
        answers = Answer.objects.filter(which, response__in=Response.objects.filter(where))
        if count > 1:
            low, high = (2**128 * edge // count for edge in (place, place + 1))
            answers = answers.filter(pk__range=(UUID(int=low), UUID(int=high - 1)))
        fields = ("pk", "text", "question__purpose", "response__class_group", OFFERING, "language", "analysed")
        yield from map(Stored._make, answers.values_list(*fields))


def stamp(stamps: Iterable[tuple[Stored, str]]) -> None:
    """Give each answer its language and a new stamp, unless its stamp has changed since it was read."""
    rows = sorted((answer.pk.hex, answer.stamp, answer.language, new) for answer, new in stamps)
    # Every class has a stamp of its own, and an ORM update for each would cost as much as a re-run's analysis.
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {Answer._meta.db_table} SET analysed = %s, language = %s WHERE id = %s AND analysed = %s",
            [(new, language, pk, old) for pk, old, language, new in rows],
        )
