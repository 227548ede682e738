"""A reader's complaint about a comment, and the unit's answer to it."""

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from apps.accounts import audit
from apps.accounts.access import Access
from apps.nlp.models import Decision, Sentence
from apps.nlp.review import points
from apps.nlp.review.decisions import decide
from apps.nlp.sentences import cleared
from apps.surveys import gate

from .documents.format import points_of
from .models import Complaint, Report


def comment_at(report: Report, ref: int) -> list[str]:
    """The sentences of the comment that holds a sentence of an opened report."""
    sentences = report.document["sentences"]
    if ref >= len(sentences) or not sentences[ref]:
        raise Http404
    comments = (refs for section in report.document["sections"] for refs in section["comments"])
    return [sentences[own]["text"] for own in next((refs for refs in comments if ref in refs), [ref])]


def complain(access: Access, *, report: Report, ref: int, reason: str, note: str) -> None:
    answer = Sentence.objects.filter(pk=report.sources[ref]).values_list("answer", flat=True).get()
    Complaint.objects.update_or_create(
        answer_id=answer, user=access.user, point="", settled_at=None, defaults={"reason": reason, "note": note}
    )


def dispute(access: Access, *, report: Report, ref: int, point: str) -> None:
    """Say that a sentence of an opened report does not make a point under which it is counted."""
    if not any(one["point"] == point and ref in one["refs"] for one in points_of(report.document)):
        raise Http404
    sentence = Sentence.objects.only("answer", "institution").get(pk=report.sources[ref])
    if ref not in disputed(access, report, point):
        reason = Complaint.Reason.NOT_SAID
        Complaint.objects.create(
            answer_id=sentence.answer_id, sentence=sentence, point=point, reason=reason, user=access.user
        )


def disputed(access: Access, report: Report, point: str) -> set[int]:
    """The report's sentences that this reader has disputed under a point, and the unit has yet to decide on."""
    own = Complaint.objects.filter(user=access.user, point=point, settled_at=None).exclude(sentence=None)
    keys = {key.hex for key in own.values_list("sentence", flat=True)}
    return {ref for ref, key in enumerate(report.sources) if key in keys}


def all_complaints(access: Access) -> QuerySet[Complaint]:
    return Complaint.objects.filter(answer__in=gate.unmasked_answers(access))


def open_complaints(access: Access) -> QuerySet[Complaint]:
    return all_complaints(access).filter(settled_at=None)


def sentences_of(complaint: Complaint) -> list[Sentence]:
    """Those of the comment that are not withheld yet."""
    found = (one for one in complaint.answer.sentences.all() if one.state != Sentence.State.WITHHELD)
    return sorted(found, key=lambda sentence: sentence.start)


@transaction.atomic
def settle(access: Access, *, complaint: Complaint, withhold: list[Sentence]) -> None:
    """Withhold these sentences of the comment, or with none, leave it as it is."""
    if withhold:
        decide(access, sentences=withhold, action=Decision.Action.WITHHOLD, reason=complaint.reason)
    settled = open_complaints(access).filter(answer=complaint.answer_id)
    # A complaint for another reason stays open for as long as any of the comment may be read.
    if cleared().filter(answer=complaint.answer_id).exists():
        settled = settled.filter(reason=complaint.reason)
    settled.update(settled_at=timezone.now())
    audit.record(access.user, "review.complaint", complaint.reason, withheld=len(withhold))


@transaction.atomic
def settle_dispute(access: Access, *, complaint: Complaint, take_out: bool, into: str = "") -> None:
    """Take the sentence out of the point, and perhaps into another, or leave it. That answers all who disputed it."""
    assert complaint.sentence
    if take_out:
        points.move(access, sentence=complaint.sentence, out_of=complaint.point, into=into)
    alike = open_complaints(access).filter(sentence=complaint.sentence, point=complaint.point)
    alike.update(settled_at=timezone.now())
    audit.record(access.user, "review.complaint", complaint.reason, taken_out=take_out)
