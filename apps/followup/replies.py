"""Recording a tutor's response to their results."""

from django.http import Http404

from apps.accounts.access import Access
from apps.reports.access import may_reply
from apps.reports.models import CachedPdf, Reply, Report


def save(access: Access, *, report: Report, text: str) -> None:
    if not may_reply(access, report):
        raise Http404
    Reply.objects.update_or_create(class_group=report.class_group, tutor=report.tutor, defaults={"text": text})
    # Or the earlier wording would stay in them, where no search for a name could find it.
    CachedPdf.objects.filter(report__offering=report.offering_id).delete()
