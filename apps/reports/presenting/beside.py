"""What is shown with a report that has been opened, but is not part of its frozen document."""

from apps.surveys.gate import Audience
from apps.surveys.models import Response

from .. import benchmarks
from ..documents.material import Document
from ..models import Reply, Report


def beside(report: Report) -> Document:
    """It depends on the report alone and never on the reader, so the unit's preview is exact."""
    return {
        "version": report.version,
        "issued": report.issued_at.date().isoformat() if report.issued_at else None,
        "benchmark": benchmarks.beside(report),
        "replies": _replies(report),
        "misread": Response.objects.filter(misread=True, cell__reports=report).exists(),
    }


def _replies(report: Report) -> list[Document]:
    if report.offering_id is None or report.audience == Audience.COLLEAGUES:
        return []
    replies = Reply.objects.filter(class_group__offering=report.offering_id).exclude(text="")
    if report.class_group_id:
        replies = replies.filter(class_group=report.class_group_id)
    if report.audience == Audience.TUTOR:
        replies = replies.filter(tutor=report.tutor_id)
    rows = replies.order_by("class_group__code", "tutor__name").values_list("tutor__name", "class_group__code", "text")
    return [{"tutor": tutor, "class": code, "text": text} for tutor, code, text in rows]
