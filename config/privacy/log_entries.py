"""The audit log's entries by and about one tutor, and never a namesake's."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Q

from apps.accounts.models import AuditEntry, Membership
from apps.nlp.engine.text import fold
from apps.surveys.models import Directorship, Teaching, Tutor

# The subject of these is a tutor's name, or that and a class. Entries from before `about` hold no more than that.
OF_TUTORS = ("teaching.link", "rules.alias", "export.tutor")
OF_TEACHING = ("teaching.assign", "teaching.remove", "teaching.confirm")


class Entries(NamedTuple):
    about: list[AuditEntry]
    # What the tutor did that is not about themselves.
    by: list[AuditEntry]
    # The number of entries without a key that may be about this tutor, and may be about someone else.
    doubtful: int


def of(tutor: Tutor) -> Entries:
    rows, sure = [tutor.pk, *tutor.teachings.values_list("pk", flat=True)], Q(about=tutor.pk)
    if user := tutor.user:
        # A username is unique and never changes.
        sure |= Q(about=user.pk) | Q(action__startswith="role.", subject=user.username)
        sure |= Q(action="token.revoke", detail__owner=user.username)
        for model in (Membership, Directorship):
            rows += model.objects.filter(user=user).values_list("pk", flat=True)
    sure |= Q(about=None, action__startswith="admin.", detail__key__in=list(map(str, rows)))
    unkeyed = list(_unkeyed(tutor))
    about = [*AuditEntry.objects.filter(sure), *(entry for entry, certain in unkeyed if certain)]
    known = set(about)
    by = [entry for entry in AuditEntry.objects.filter(actor=user.username) if entry not in known] if user else []
    return Entries(about, by, sum(not certain for _entry, certain in unkeyed))


def _unkeyed(tutor: Tutor) -> Iterator[tuple[AuditEntry, bool]]:
    """Entries that may be the tutor's, and whether they must be: they give the account, or a name and a class."""
    own, others = _spellings(tutor)
    teachings = Teaching.objects.filter(tutor=tutor).select_related("class_group__offering__module")
    classes = {f": {teaching.class_group}" for teaching in teachings}
    for entry in AuditEntry.objects.filter(about=None, action__in=(*OF_TUTORS, *OF_TEACHING)).iterator():
        name, colon, group = entry.subject.partition(": ") if entry.action in OF_TEACHING else (entry.subject, "", "")
        name, theirs = fold(name), colon + group in classes
        if tutor.user and entry.detail.get("account") == tutor.user.username and name in own:
            yield entry, True
        elif name in own:
            yield entry, theirs and name not in others
        elif theirs and name not in others:
            yield entry, False


def _spellings(tutor: Tutor) -> tuple[set[str], set[str]]:
    """The names under which the tutor list, or its history, knows this tutor and the others, deleted ones included."""
    names = [(str(one.pk), spelling) for one in Tutor.objects.all() for spelling in one.spellings]
    history = AuditEntry.objects.filter(action__in=("admin.add", "admin.change", "admin.delete"))
    names += [(key, subject.partition(": ")[2]) for key, subject in history.values_list("detail__key", "subject")]
    own = {fold(name) for key, name in names if key == str(tutor.pk)}
    return own, {fold(name) for key, name in names if key != str(tutor.pk)}
