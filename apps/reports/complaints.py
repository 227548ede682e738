"""A reader's complaint about a comment, and the unit's answer to it."""

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from apps.accounts import audit
from apps.accounts.access import Access
from apps.nlp.models import Decision, Sentence
from apps.nlp.review.decisions import decide
from apps.nlp.sentences import cleared
from apps.surveys import gate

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
        answer_id=answer, user=access.user, settled_at=None, defaults={"reason": reason, "note": note}
    )


def open_complaints(access: Access) -> QuerySet[Complaint]:
    return Complaint.objects.filter(settled_at=None, answer__in=gate.unmasked_answers(access))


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
