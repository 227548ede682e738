"""The unit's say over what a language model wrote."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import F
from django.http import Http404
from django.utils.translation import gettext as _

from apps.accounts import audit
from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.jobs import queue
from apps.nlp.sentences import note_redaction
from apps.surveys import gate, release
from apps.surveys.gate import Audience

from ..access import visible_reports
from ..documents import written_text
from ..documents.material import Document
from ..job_kinds import REDACT, WRITE
from ..models import Report, Writing
from .sources import texts_of


def writings_of(access: Access, report: Report) -> list[tuple[str, Writing]]:
    """The writings that an opened report carries or waits for, each with its question."""
    if report.offering:
        release.require_manager(access, report.offering)
    keys = written_text.keys_of(report)
    found = {w.key: w for w in Writing.objects.filter(subject=written_text.subject_of(report), key__in=keys)}
    return [(question, found[key]) for key, question in keys.items() if key in found and texts_of(found[key])]


def unaccepted(access: Access, **among: object) -> list[Report]:
    """The latest of these reports for outside the unit whose readers get no text until the unit accepts it."""
    current = visible_reports(access).filter(state__in=Report.CURRENT, **among)
    outward = current.exclude(audience=Audience.UNIT).select_related("tutor").order_by("title", "series", "-state")
    latest = {report.series: report for report in outward}.values()
    written = Writing.objects.filter(subject__in=set(map(written_text.subject_of, latest)), state=Writing.State.WRITTEN)
    waiting = set(written.values_list("subject", "key"))
    return [
        r
        for r in latest
        if waiting and any((written_text.subject_of(r), key) in waiting for key in written_text.keys_of(r))
    ]


@transaction.atomic
def decide(access: Access, *, writing: Writing, action: str, texts: Sequence[str] = ()) -> None:
    """Accept the statements as `texts` words them (an empty one is removed), reject them, or try again."""
    writing.refresh_from_db(from_queryset=Writing.objects.select_for_update())
    changes: dict[str, object]
    removed: list[Document] = []
    if action == "accept" and writing.statements:
        if len(texts) != len(writing.statements):
            raise Refusal(_("This text has changed since the page was loaded. Look at it again."))
        pairs = list(zip(writing.statements, (" ".join(text.split()) for text in texts), strict=True))
        removed = [statement for statement, text in pairs if text != " ".join(statement["text"].split())]
        changes = _worded(writing, [statement | {"text": text} for statement, text in pairs if text])
        changes.setdefault("state", Writing.State.ACCEPTED)
    elif action == "reject" and writing.statements:
        changes, removed = {"state": Writing.State.REJECTED}, writing.statements
    elif action == "retry" and writing.state == Writing.State.FAILED:
        changes = {"state": Writing.State.WAITING, "failure": ""}
        queue.enqueue(WRITE, writing=writing.pk.hex)
    else:
        raise Http404
    _change(writing, changes)
    if removed:
        _remove_copies(access, writing, removed)
        note_redaction()
        queue.enqueue(REDACT, urgent=True)
    audit.record(access.user, f"summary.{action}", writing.subject)
    queue.enqueue(queue.REFRESH)


def _worded(writing: Writing, statements: list[Document]) -> dict[str, object]:
    if not statements:
        return {"state": Writing.State.REJECTED}
    return {"statements": statements, "edited": writing.edited or statements != writing.statements}


def _change(writing: Writing, changes: dict[str, object]) -> None:
    Writing.objects.filter(pk=writing.pk).update(revision=F("revision") + 1, **changes)


def _remove_copies(access: Access, original: Writing, removed: Iterable[Document]) -> None:
    """Other readers' texts may say the same, in the same words, of the same sentence."""
    gone = {(statement["text"], key) for statement in removed for key in statement["sentences"]}
    taught = [row["class_group__offering"].hex for row in gate.taught(access.user)]
    others = Writing.objects.filter(state__in=written_text.shown_states(Audience.UNIT)).exclude(subject__in=taught)
    for other in list(others.exclude(pk=original.pk).defer("themes")):
        kept = [one for one in other.statements if gone.isdisjoint((one["text"], key) for key in one["sentences"])]
        if kept != other.statements:
            _change(other, _worded(other, kept))
