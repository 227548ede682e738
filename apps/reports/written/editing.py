"""The unit's say over what a language model wrote."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import F
from django.http import Http404

from apps.accounts import audit
from apps.accounts.access import Access
from apps.jobs import queue
from apps.surveys import release

from ..building.kinds import WRITE
from ..models import Report, Writing
from .sources import texts_of


def writings_of(access: Access, report: Report) -> list[tuple[str, Writing]]:
    """The writings that an opened report carries or waits for, each with its question."""
    if report.offering:
        release.require_manager(access, report.offering)
        subject = report.offering.pk.hex
    else:
        subject = ":".join(
            (report.audience, report.term.pk.hex, report.programme.pk.hex if report.programme else "all")
        )
    keys = {s["written"].get("key"): s["question"] for s in report.document["sections"] if s["written"]}
    found = {writing.key: writing for writing in Writing.objects.filter(subject=subject, key__in=keys)}
    return [(question, found[key]) for key, question in keys.items() if key in found and texts_of(found[key])]


@transaction.atomic
def decide(access: Access, *, writing: Writing, action: str, texts: Sequence[str] = ()) -> None:
    """Accept the statements as `texts` words them (an empty one is removed), reject them, or try again."""
    changes: dict[str, object]
    if action == "accept" and writing.statements and len(texts) == len(writing.statements):
        pairs = zip(writing.statements, (" ".join(text.split()) for text in texts), strict=True)
        statements = [statement | {"text": text} for statement, text in pairs if text]
        state = Writing.State.ACCEPTED if statements else Writing.State.REJECTED
        changes = {
            "state": state,
            "statements": statements,
            "edited": writing.edited or statements != writing.statements,
        }
    elif action == "reject":
        changes = {"state": Writing.State.REJECTED}
    elif action == "retry" and writing.state == Writing.State.FAILED:
        changes = {"state": Writing.State.WAITING, "failure": ""}
        queue.enqueue(WRITE, writing=writing.pk.hex)
    else:
        raise Http404
    Writing.objects.filter(pk=writing.pk).update(revision=F("revision") + 1, **changes)
    audit.record(access.user, f"summary.{action}", writing.subject)
    queue.enqueue(queue.REFRESH)
