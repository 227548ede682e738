"""A reader's complaint about a comment, and the unit's answer to it."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts import audit
from apps.accounts.access import Access
from apps.accounts.digests import digest
from apps.accounts.errors import Refusal
from apps.accounts.models import User
from apps.nlp import library
from apps.nlp.analysis import sentence_rows
from apps.nlp.models import Decision, Sentence
from apps.nlp.review import decisions, points
from apps.nlp.sentences import cleared
from apps.surveys import gate

from .documents.format import points_of
from .models import Complaint, Report

Outcome = Complaint.Outcome


def comment_at(report: Report, ref: int) -> list[str]:
    """The sentences of the comment that holds a sentence of an opened report. Empty, if that was withheld since."""
    sentences = report.document["sentences"]
    if ref >= len(sentences):
        raise Http404
    if not sentences[ref]:
        return []
    comments = (refs for section in report.document["sections"] for refs in section["comments"])
    return [sentences[own]["text"] for own in next((refs for refs in comments if ref in refs), [ref])]


def _take_turn(user: User) -> None:
    """Within a transaction: one reader's two tabs make one complaint."""
    User.objects.select_for_update(no_key=True).filter(pk=user.pk).values_list("pk").get()


def waiting(access: Access, report: Report, ref: int) -> QuerySet[Complaint]:
    """This reader's complaint about the comment, while the unit has yet to decide."""
    return Complaint.objects.filter(user=access.user, answer__sentences=report.sources[ref], point="", settled_at=None)


@transaction.atomic
def complain(access: Access, *, report: Report, ref: int, reason: str, note: str) -> bool:
    """Says whether it is a new complaint. Otherwise the reason and the note are added to the one that waits."""
    _take_turn(access.user)
    complaint = waiting(access, report, ref).select_for_update(of=["self"]).first()
    if complaint is None:
        answer = Sentence.objects.filter(pk=report.sources[ref]).values_list("answer", flat=True).get()
        Complaint.objects.create(answer_id=answer, user=access.user, reason=reason, note=note)
        return True
    notes = [note]
    if reason != complaint.reason:
        # That it shows its author withholds the most, so that reason stands. The other is kept in words.
        stands = complaint.reason if complaint.reason == Complaint.Reason.IDENTIFYING else reason
        notes.insert(0, f"{Complaint.Reason(reason if stands != reason else complaint.reason).label}.")
        complaint.reason = stands
    for more in notes:
        if f"\n{more}\n" not in f"\n{complaint.note}\n":
            complaint.note = f"{complaint.note}\n{more}".strip()
    if (over := len(complaint.note) - (Complaint._meta.get_field("note").max_length or 0)) > 0:
        raise Refusal(_("With your earlier note, this is too long. Characters to take out: %(n)d.") % {"n": over})
    complaint.save(update_fields=["reason", "note"])
    return False


@transaction.atomic
def dispute(access: Access, *, report: Report, ref: int, point: str) -> None:
    """Say that a sentence of an opened report does not make a point under which it is counted."""
    if not any(one["point"] == point and ref in one["refs"] for one in points_of(report.document)):
        raise Http404
    _take_turn(access.user)
    sentence = Sentence.objects.only("answer", "institution").get(pk=report.sources[ref])
    own = {"sentence": sentence, "point": point, "user": access.user}
    if not Complaint.objects.filter(outcome__in=["", Outcome.KEPT], **own).exists():
        Complaint.objects.create(answer_id=sentence.answer_id, reason=Complaint.Reason.NOT_SAID, **own)


def all_complaints(access: Access) -> QuerySet[Complaint]:
    return Complaint.objects.filter(answer__in=gate.unmasked_answers(access))


def open_complaints(access: Access) -> QuerySet[Complaint]:
    """A group that was withdrawn has left every report, so nothing is left to decide about its comments."""
    return all_complaints(access).filter(settled_at=None, answer__response__cell__withdrawn_at=None)


def sentences_of(complaint: Complaint) -> list[Sentence]:
    """Those of the comment that are not withheld yet."""
    found = (one for one in complaint.answer.sentences.all() if one.state != Sentence.State.WITHHELD)
    return sorted(found, key=lambda sentence: sentence.start)


def said(complaints: Iterable[Complaint]) -> str:
    """A digest of what these complaints say, by which a page shows that it had read them all."""
    return digest(sorted((one.pk, one.reason, one.note) for one in complaints))


def _require_open(access: Access, complaint: Complaint) -> None:
    """Within a transaction: wait for any other decision on the comment, and refuse if that settled this one."""
    list(Complaint.objects.select_for_update().filter(answer=complaint.answer_id).order_by("pk").values_list("pk"))
    complaint.refresh_from_db()
    if complaint.settled_at:
        message = _("That was decided already, so nothing has changed. %(outcome)s.")
        raise Refusal(message % {"outcome": complaint.get_outcome_display()})


@transaction.atomic
def settle(access: Access, *, complaint: Complaint, withhold: list[Sentence], seen: str | None = None) -> Outcome:
    """Withhold these sentences of the comment, or with none, leave it as it is.

    `seen` is what the comment's open complaints `said` on the person's page.
    """
    _require_open(access, complaint)
    settled = open_complaints(access).filter(answer=complaint.answer_id)
    if seen not in (None, said(settled.filter(point=""))):
        raise Refusal(_("What is reported of this comment has changed since the page was loaded. Read it again."))
    if withhold:
        decisions.decide(access, sentences=withhold, action=Decision.Action.WITHHOLD, reason=complaint.reason)
    outcome = Outcome.WITHHELD
    if cleared().filter(answer=complaint.answer_id).exists():
        # A complaint for another reason stays open for as long as any of the comment may be read.
        settled, outcome = settled.filter(reason=complaint.reason), Outcome.PARTLY if withhold else Outcome.KEPT
    settled.update(settled_at=timezone.now(), outcome=outcome)
    audit.record(access.user, "review.complaint", complaint.reason, withheld=len(withhold))
    return outcome


@transaction.atomic
def settle_dispute(access: Access, *, complaint: Complaint, take_out: bool, into: str = "") -> Outcome:
    """Take the sentence out of the point, and perhaps into another, or leave it. That answers all who disputed it."""
    _require_open(access, complaint)
    sentence = Sentence.objects.get(complaints=complaint)
    if take_out:
        points.move(access, sentence=sentence, out_of=complaint.point, into=into)
    if not cleared().filter(pk=sentence.pk).exists():
        outcome = Outcome.WITHHELD
    elif complaint.point in sentence_rows.points_made(sentence.points, library.current()):
        outcome = Outcome.KEPT
    else:
        outcome = Outcome.TAKEN_OUT
    alike = open_complaints(access).filter(sentence=sentence, point=complaint.point)
    alike.update(settled_at=timezone.now(), outcome=outcome)
    audit.record(access.user, "review.complaint", complaint.reason, taken_out=take_out)
    return outcome
