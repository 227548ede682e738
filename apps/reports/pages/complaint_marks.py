"""What a report's comments show of complaints. A reader sees their own alone; the unit sees any that it may decide."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Q
from django.utils.translation import get_language

from apps.accounts.access import Access
from apps.nlp import library
from apps.nlp.models import Sentence

from .. import complaints
from ..documents.material import Document
from ..models import Complaint, Report


def _within(report: Report) -> Q:
    of_class = Q(answer__response__class_group=report.class_group_id) if report.class_group_id else Q()
    return Q(answer__response__cell__reports=report) & of_class


def own(access: Access, report: Report) -> list[tuple[Complaint, str]]:
    """The reader's complaints about this report's comments, the latest first, each with the point that it disputes."""
    found = list(Complaint.objects.filter(_within(report), user=access.user).order_by("-created_at"))
    known = library.current() if any(one.point for one in found) else {}
    return [(one, known[one.point].label(get_language()) if one.point in known else "") for one in found]


def mark(access: Access, report: Report, rows: Sequence[Document], point: str | None) -> None:
    """Give each comment its `complaint` and, under a point, each chosen sentence its `dispute`."""
    keys = [report.sources[row["sentences"][0]["ref"]] for row in rows]
    answers = dict(Sentence.objects.filter(pk__in=keys).values_list("pk", "answer"))
    known = Q(user=access.user) | Q(pk__in=complaints.all_complaints(access))
    found = Complaint.objects.filter(known, answer__in=answers.values(), point__in=["", point or ""])
    # What is shown after it was withheld or taken out has been put back, so that decision no longer stands.
    found = found.exclude(outcome__in=[Complaint.Outcome.WITHHELD, Complaint.Outcome.TAKEN_OUT])
    last = sorted(found, key=lambda one: (not one.settled_at, one.user_id == access.user.pk, one.created_at))
    latest = {one.sentence_id or one.answer_id: one for one in last}
    for row, key in zip(rows, keys, strict=True):
        row["complaint"] = latest.get(answers[UUID(key)]) if UUID(key) in answers else None
        for sentence in row["chosen"]:
            sentence["dispute"] = latest.get(UUID(report.sources[sentence["ref"]]))
