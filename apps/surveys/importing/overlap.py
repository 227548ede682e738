"""Comparing a class's incoming rows with its stored ones, as multisets, and deciding what may change."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from apps.surveys import models as m

from .staging import Stage

# ask: stop where the file and the class each hold rows that the other lacks. add: store the rows that are new.
# replace: make the class hold what the file holds. append: the rows are from other students, so match nothing.
MODES = ("ask", "add", "replace", "append")
# This many different rows in common are no coincidence.
TELLING = 3


class Stored(NamedTuple):
    pk: UUID
    fingerprint: str
    consent: bool
    lone: str
    batch: UUID | None
    sealed: bool
    rated: bool
    commented: bool


@dataclass
class Target:
    """The responses of one class to one survey. `places` are the stage's numbers for it."""

    survey: m.Survey
    group: m.Class | None
    places: list[int] = field(default_factory=list)
    has_ratings: bool = False
    has_answers: bool = False
    lanes: Counter[str] = field(default_factory=Counter)
    kept: int = 0
    added: int = 0
    removed: list[UUID] = field(default_factory=list)
    # Rows whose consent the file gives the other way.
    flipped: list[UUID] = field(default_factory=list)
    in_lanes: bool = False
    undecided: bool = False
    problem: str = ""

    def __str__(self) -> str:
        return str(self.group or self.survey)

    def responses(self, classes: Sequence[m.Class] = ()) -> QuerySet[m.Response]:
        """The stored responses to its survey, of its own class or of those given."""
        where = Q(class_group__in=classes or [self.group.pk]) if self.group else Q(class_group=None)
        # Negated twice, since SQLite would otherwise go through the survey's index: a whole term for each class.
        return m.Response.objects.filter(where).exclude(~Q(survey=self.survey.pk))


def stored_rows(target: Target) -> list[Stored]:
    rows = target.responses().annotate(
        sealed=Q(cell__sealed_at__isnull=False),
        rated=~Q(ratings={}),
        commented=Exists(m.Answer.objects.filter(response=OuterRef("pk"))),
    )
    return list(map(Stored._make, rows.values_list(*Stored._fields)))


def compare(target: Target, stage: Stage, stored: list[Stored], mode: str, replaces: m.Batch | None) -> None:
    """Fill in the target's changes, and take the rows that are already stored off the stage."""
    incoming = list(stage.listed(target.places))
    target.lanes = Counter(lane for _handle, lane, _consent, _digest in incoming)
    target.in_lanes = any(target.lanes) or any(row.lone for row in stored)
    # A file of comments alone says nothing about the stored rows of ratings, nor the other way round.
    stored = [
        row
        for row in stored
        if (row.rated and target.has_ratings)
        or (row.commented and target.has_answers)
        or (replaces and row.batch == replaces.pk)
    ]

    def removable(row: Stored) -> bool:
        return row.batch == replaces.pk if replaces else mode == "replace"

    waiting = defaultdict(list)
    for row in sorted(stored, key=lambda row: (row.sealed, not removable(row))):
        waiting[row.fingerprint].append(row)
    pairs = [(handle, waiting[digest].pop()) for handle, _lane, _consent, digest in incoming if waiting.get(digest)]
    missing = [row for rows in waiting.values() for row in rows]
    sealed, sealed_missing = sum(row.sealed for row in stored), sum(row.sealed for row in missing)
    if mode == "append":
        target.added = len(incoming)
        if (sealed - sealed_missing) * 2 > sealed:
            target.problem = _sealed(target)
        return
    stage.drop(handle for handle, _row in pairs)
    target.kept, target.added = len(pairs), len(incoming) - len(pairs)
    target.removed = [row.pk for row in missing if removable(row)]
    target.flipped = _flipped(incoming, pairs, removable)
    target.undecided = bool(mode == "ask" and target.added and len(missing) > len(target.removed) and not replaces)
    doomed = any(row.sealed and removable(row) for row in missing)
    # New rows beside missing ones may be those rows, edited. Only a file of late responses alone is neither.
    edited = target.added and sealed_missing and (sealed_missing < sealed or _ratings_recur(target, stage))
    if doomed or edited:
        target.problem, target.undecided = _sealed(target), False


def _flipped(
    incoming: list[tuple[int, str, bool, str]], pairs: list[tuple[int, Stored]], removable: Callable[[Stored], bool]
) -> list[UUID]:
    said = Counter((digest, bool(consent)) for _handle, _lane, consent, digest in incoming)
    flipped = []
    for _handle, row in pairs:
        if said[row.fingerprint, row.consent]:
            said[row.fingerprint, row.consent] -= 1
        elif removable(row) and not row.sealed:
            flipped.append(row.pk)
    return flipped


def _ratings_recur(target: Target, stage: Stage) -> bool:
    """Whether the sealed rows' ratings are in the file, though with other comments or further columns."""
    rows = target.responses().filter(cell__sealed_at__isnull=False)
    sealed, incoming = list(rows.values_list("ratings", flat=True)), list(stage.ratings(target.places))
    keys = sorted({key for row in sealed for key in row} & {key for row in incoming for key in row})
    old, new = (Counter(tuple(map(row.get, keys)) for row in side) for side in (sealed, incoming))
    return bool(keys) and old <= new


def _sealed(target: Target) -> str:
    message = _(
        "%(class)s has approved responses, which can be neither changed nor stored twice. "
        "A file for it must hold all of them unchanged, or late responses only."
    )
    return message % {"class": target}


def misplaced(target: Target, stage: Stage, others: list[m.Class], replaces: m.Batch | None) -> str:
    """The same file given to the wrong class would count its students twice in the module."""
    if not others or not target.added:
        return ""
    incoming = Counter(digest for *_rest, digest in stage.listed(target.places))
    rows = target.responses(others).exclude(fingerprint="")
    held: dict[UUID | None, Counter[str]] = defaultdict(Counter)
    for group, digest in (rows.exclude(batch=replaces) if replaces else rows).values_list("class_group", "fingerprint"):
        held[group][digest] += 1
    for other in others:
        digests = held[other.pk]
        if len(digests) >= TELLING and digests <= incoming and digests.total() * 2 > incoming.total():
            message = _("The rows for %(class)s are already stored under %(other)s. Undo that import first.")
            return message % {"class": target, "other": other}
    return ""
