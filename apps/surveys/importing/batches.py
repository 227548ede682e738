"""Taking an import back."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts import audit
from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.accounts.models import Institution, Role, current_institution
from apps.jobs import queue
from apps.surveys import cells, gate
from apps.surveys.models import Batch, Offering, Response
from apps.surveys.release import require_manager

CHUNK = 500


def visible(access: Access) -> QuerySet[Batch]:
    """The imports that a user may see, undo or replace: none that reach an offering which they teach."""
    if not access.has(Role.UNIT):
        return Batch.objects.none()
    own = Response.objects.filter(class_group__offering__in=gate.taught(access.user), batch__isnull=False)
    return Batch.objects.exclude(pk__in=own.values("batch")).order_by("-created_at")


def take_turn() -> None:
    """Within a transaction: wait for the institution's other imports."""
    Institution.objects.select_for_update(no_key=True).filter(pk=current_institution().pk).values_list("pk").get()


@transaction.atomic
def undo(access: Access, *, batch: Batch) -> int:
    """Delete the responses that an import added, and return their number. What it added to the catalogue stays."""
    if not access.has(Role.UNIT):
        raise Refusal(_("Only the evaluation unit imports responses."))
    take_turn()
    offerings = list(Offering.objects.filter(pk__in=batch.responses.values("class_group__offering")).order_by("pk"))
    for offering in offerings:
        require_manager(access, offering)
        cells.lock(offering)
    if sealed := batch.responses.filter(cell__sealed_at__isnull=False).select_related("cell__offering").first():
        message = _(
            "This import cannot be undone, because its responses for %(offering)s have been approved. "
            "To take them out of the reports, withdraw them on the release board."
        )
        raise Refusal(message % {"offering": sealed.cell.offering if sealed.cell else ""})
    responses = list(batch.responses.values_list("pk", flat=True))
    delete_responses(responses)
    for offering in offerings:
        cells.recut(offering)
    queue.enqueue(queue.REFRESH)
    if Batch.objects.filter(pk=batch.pk, undone_at=None).update(undone_at=timezone.now()):
        audit.record(access.user, "import.undo", batch, removed=len(responses))
    return len(responses)


def delete_responses(keys: Sequence[UUID]) -> None:
    for responses in _chunks(keys):
        responses.delete()


def flip_consent(keys: Sequence[UUID]) -> None:
    for responses in _chunks(keys):
        responses.update(consent=~F("consent"))


def _chunks(keys: Sequence[UUID]) -> Iterator[QuerySet[Response]]:
    return (Response.objects.filter(pk__in=keys[start : start + CHUNK]) for start in range(0, len(keys), CHUNK))
