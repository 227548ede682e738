"""Splitting an offering's responses into cells, the smallest groups that anyone outside the unit may see."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import F

from apps.accounts.models import current_institution
from apps.jobs import queue

from .models import Cell, Offering, Response

Histogram = dict[str, dict[str, int]]


class Row(NamedTuple):
    pk: UUID
    survey_id: UUID
    class_group_id: UUID
    lone: str
    ratings: dict[str, int]


def headcount(lone_keys: Iterable[str]) -> int:
    """The fewest students who can be behind these responses of one class.

    Rows with no respondent count as the answers to their most answered question.
    """
    counts = Counter(lone_keys)
    return counts.pop("", 0) + max(counts.values(), default=0)


def histogram(ratings: Iterable[Mapping[str, int]]) -> Histogram:
    pairs = Counter(pair for row in ratings for pair in row.items())
    counts: Histogram = defaultdict(dict)
    for (key, point), answers in pairs.items():
        counts[key][str(point)] = answers
    return dict(counts)


@transaction.atomic
def recut(offering: Offering) -> None:
    """Cut the responses that are not sealed into cells, and have the offering analysed and its reports rebuilt."""
    lock(offering)
    threshold = current_institution().threshold
    open_cells = {(cell.kind, cell.members): cell for cell in offering.cells.filter(sealed_at=None).defer("histogram")}
    unsealed = Response.objects.filter(class_group__offering=offering, cell__sealed_at=None)
    surveys: dict[UUID, dict[UUID, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in map(Row._make, unsealed.values_list(*Row._fields)):
        surveys[row.survey_id][row.class_group_id].append(row)
    for classes in surveys.values():
        for kind, size, rows in _split(list(classes.values()), threshold):
            members = hashlib.blake2b(b"".join(sorted(row.pk.bytes for row in rows)), digest_size=16).hexdigest()
            if not open_cells.pop((kind, members), None):
                _create(offering, kind, size, rows, members)
    for cell in open_cells.values():
        cell.delete()
    Offering.objects.filter(pk=offering.pk).update(threshold=threshold)
    touch([offering.pk])


def _split(classes: Sequence[list[Row]], threshold: int) -> Iterator[tuple[str, int, list[Row]]]:
    pool: list[Row] = []
    pooled = 0
    for rows in classes:
        size = headcount(row.lone for row in rows)
        if size >= threshold:
            yield Cell.Kind.CLASS, size, rows
        else:
            pool += rows
            pooled += size
    if pool:
        # The same students may sit in several classes' lone rows, so those are counted across the pool.
        enough = headcount(row.lone for row in pool) >= threshold
        yield Cell.Kind.POOLED if enough else Cell.Kind.REMAINDER, pooled, pool


def _create(offering: Offering, kind: str, size: int, rows: list[Row], members: str) -> None:
    cell = Cell(
        offering=offering,
        survey_id=rows[0].survey_id,
        kind=kind,
        class_group_id=rows[0].class_group_id if kind == Cell.Kind.CLASS else None,
        size=size,
        histogram=histogram(row.ratings for row in rows),
        members=members,
    )
    Cell.objects.bulk_create([cell])
    for start in range(0, len(rows), 5000):
        Response.objects.filter(pk__in=[row.pk for row in rows[start : start + 5000]]).update(cell=cell)


def lock(offering: Offering) -> None:
    """Within a transaction: keep others from cutting, sealing or issuing this offering."""
    Offering.objects.select_for_update(no_key=True).filter(pk=offering.pk).values_list("pk").get()


def touch(offerings: Iterable[UUID | None]) -> None:
    """Record that something in these offerings' reports has changed, and have them rebuilt."""
    Offering.objects.filter(pk__in=set(offerings) - {None}).update(revision=F("revision") + 1)
    queue.enqueue(queue.REFRESH)


def recut_to_threshold() -> bool:
    """After the institution changes its threshold, cut the open cells again."""
    outdated = Offering.objects.exclude(threshold__in=[0, current_institution().threshold])
    offerings = list(outdated)
    for offering in offerings:
        recut(offering)
    return bool(offerings)
