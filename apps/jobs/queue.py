"""Putting work on the queue, and taking it off again."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any
from uuid import UUID, uuid4

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Case, F, Max, Min, Q, Sum, When
from django.utils import timezone

from apps.accounts.languages import in_readers_language

from . import broker
from .models import Job

# The job that works out what is out of date, and queues the analysis and the reports that follow from it.
REFRESH = "refresh"
# The same for some offerings, without waiting for the institution's other work.
HURRY = "refresh_offerings"
# Work that fits in this many jobs is short.
FEW_JOBS = 2
# With this many waiting, a change is one of a great many, which one refresh serves better.
MOST_HURRIES = 20
# How much of its weight a job counts for in the progress of its piece.
SHARE = Case(When(state__in=Job.ACTIVE, then=F("reached")), default=1.0)


def enqueue(kind: str, *, local: bool = False, urgent: bool = False, short: bool = False, **arguments: Any) -> Job:
    """Queue a job for the current institution, unless the same one is already waiting. Arguments are plain JSON."""
    node = str(settings.NODE) if local else ""
    return add(kind, arguments, node=node, urgent=urgent, short=short or urgent or kind == REFRESH)


@transaction.atomic
def add(kind: str, arguments: dict[str, Any], **fields: Any) -> Job:
    """`enqueue`, with any of the row's fields."""
    key = hashlib.blake2b(json.dumps([kind, arguments], sort_keys=True).encode(), digest_size=16).hexdigest()
    # The lock keeps a worker from starting the waiting job before the caller's changes are committed. If a long
    # import holds it, a second job is cheaper than a worker that waits.
    waiting = Job.objects.select_for_update(skip_locked=True).filter(key=key, state=Job.State.QUEUED)
    job = waiting.filter(follows=fields.get("follows")).first()
    new = job is None
    if job is None:
        if "turn" not in fields and not fields.get("short"):
            fields["turn"] = _next_turn()
        job = Job.objects.create(kind=kind, arguments=arguments, key=key, **fields)
    elif raised := {name: True for name in ("urgent", "short") if fields.get(name) and not getattr(job, name)}:
        Job.objects.filter(pk=job.pk).update(turn=0, **raised)
    # One message for each new job. One that waited needs a message too, since workers pass over it while it is locked.
    if not job.node and (new or not any(broker.wake in hook for hook in connection.run_on_commit)):
        transaction.on_commit(broker.wake)
    return job


def _next_turn() -> int:
    """That of the piece which is furthest on. From one that has stood still, a newcomer would pass all others."""
    pieces = Job.objects.filter(state=Job.State.QUEUED, short=False).values("piece").annotate(head=Min("turn"))
    return max(pieces.values_list("head", flat=True), default=0)


@transaction.atomic
def enqueue_items(
    kind: str, weights: Iterable[tuple[str, int]], *, limit: int, short: bool | None = None, **more: Any
) -> UUID | None:
    """Pack weighted items into jobs of about `limit`. Gives the piece of work to wait for, if there were any items.

    Whether the work is short follows from the number of jobs, unless the caller knows better.
    """
    weighed, piece = dict(weights), None
    if not weighed:
        return None
    short = len(_packs(weighed, limit)) <= FEW_JOBS if short is None else short
    # Short work is queued even if a long job lists it too, which then finds it done.
    queued = Job.objects.filter(kind=kind, state=Job.State.QUEUED, **({"short": True} if short else {}))
    for other, arguments in queued.order_by("turn").values_list("piece", "arguments"):
        alike = all(arguments.get(name) == value for name, value in more.items())
        for item in weighed.keys() & set(arguments.get("items", ()) if alike else ()):
            del weighed[item]
            piece = other
    own, first = uuid4(), 0 if short else _next_turn()
    for number, items in enumerate(_packs(weighed, limit)):
        weight, turn = sum(weighed[item] for item in items), 0 if short else first + number
        piece = add(kind, {"items": items, **more}, short=short, piece=own, weight=weight, turn=turn).piece
    return piece


def _packs(weights: dict[str, int], limit: int) -> list[list[str]]:
    packs: list[list[str]] = []
    load = 0
    for item, weight in weights.items():
        if not packs or load + weight > limit:
            packs.append([])
            load = 0
        packs[-1].append(item)
        load += weight
    return packs


@transaction.atomic
def enqueue_with_others(kind: str, **arguments: Any) -> Job:
    """Queue a long job as part of the piece of work that the active jobs of its kind make up."""
    piece = Job.objects.filter(kind=kind, state__in=Job.ACTIVE).values_list("piece", flat=True).first()
    if piece is None:
        return add(kind, arguments)
    so_far = Job.objects.filter(piece=piece).aggregate(
        last=Max("turn", filter=Q(state=Job.State.QUEUED)), shown=Sum(F("weight") * SHARE) / Sum("weight")
    )
    turn = _next_turn() if so_far["last"] is None else so_far["last"] + 1
    # It counts for as much as the piece has come to, so that the bar slows down and does not go back.
    return add(kind, arguments, piece=piece, turn=turn, reached=so_far["shown"])


def hurry(offerings: Iterable[UUID | None], *, always: bool = False, follows: UUID | None = None) -> None:
    """Have these offerings analysed and built as a piece of work of their own, whatever else is under way.

    It starts once the piece that it `follows` has ended.
    """
    keys = sorted({pk.hex for pk in offerings if pk})
    waiting = Job.objects.filter(kind=HURRY, state=Job.State.QUEUED, follows=None)
    if keys and (always or waiting.count() < MOST_HURRIES):
        add(HURRY, {"offerings": keys}, short=True, follows=follows)
    enqueue(REFRESH)


def failed_items(kind: str) -> dict[str, str]:
    """The items that were given up on, each with its error. They are left alone until someone retries them."""
    failed = Job.objects.filter(kind=kind, state=Job.State.FAILED).values_list("arguments", "errors")
    return {item: in_readers_language(errors) for arguments, errors in failed for item in arguments.get("items", ())}


def forget_failures(kind: str) -> None:
    """For work that is queued again by itself, where each new attempt stands for the earlier ones."""
    Job.objects.filter(kind=kind, state=Job.State.FAILED).delete()


def cancel(job: Job) -> bool:
    """Stop the whole piece of work that a job is part of. Says whether it had yet to end."""
    active = Job.objects.filter(piece=job.piece, state__in=Job.ACTIVE)
    return bool(active.update(state=Job.State.CANCELLED, finished_at=timezone.now()))


def retry(job: Job) -> bool:
    """Says whether it still stood as failed."""
    found = Job.objects.filter(pk=job.pk, state=Job.State.FAILED).update(
        state=Job.State.QUEUED,
        attempts=0,
        errors={},
        not_before=timezone.now(),
        finished_at=None,
        piece=uuid4(),
        reached=0,
        turn=0,
    )
    transaction.on_commit(broker.wake)
    enqueue(REFRESH)
    return bool(found)
