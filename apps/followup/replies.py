"""Recording a tutor's response to their results."""

from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts.open_tabs import edited
from apps.reports.models import CachedPdf, Report
from apps.surveys.models import Tutor


@transaction.atomic
def save(report: Report, *, text: str, posted: Mapping[str, str]) -> bool:
    """Whether that changed anything."""
    # There may be no response yet to lock.
    tutor = Tutor.objects.select_for_update().get(pk=str(report.tutor_id))
    stored = tutor.replies.filter(class_group=report.class_group).values_list("text", flat=True).first()
    if not edited(posted, "text", typed=text, stored=stored, what=_("your response")):
        return False
    tutor.replies.update_or_create(class_group=report.class_group, defaults={"text": text})
    # Or the earlier wording would stay in them, where no search for a name could find it.
    CachedPdf.objects.filter(report__offering=report.offering_id).delete()
    return True
