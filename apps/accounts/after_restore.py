"""A restore undoes whatever came after the backup, so the institution is shut until its unit has repeated that.

`access_for` does the shutting.
"""

from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from . import audit
from .access import Access
from .errors import Refusal
from .models import Institution, Membership, Role, current_institution
from .routes import url_for


def restored(made: datetime, *, shut: bool) -> None:
    """The current institution has just come out of a backup of that time.

    One that was shut then stays so in any case, and keeps its earlier time, since nobody has confirmed that period.
    """
    institution = current_institution()
    if shut and not institution.is_shut:
        institution.restored_from = made
        institution.save(update_fields=["restored_from"])
    audit.record(None, "restore.shut" if institution.is_shut else "restore.move", stamp(made))


@transaction.atomic
def reopen(access: Access) -> None:
    if not access.has(Role.UNIT):
        raise Refusal(_("Only the evaluation unit can reopen Gnomi."))
    made = access.institution.restored_from
    if made and Institution.objects.filter(pk=access.institution.pk, restored_from=made).update(restored_from=None):
        audit.record(access.user, "restore.reopen", stamp(made))
    access.institution.restored_from = None


def still_shut() -> list[Institution]:
    return list(Institution.objects.exclude(restored_from=None).order_by("slug"))


def stamp(made: datetime) -> str:
    return f"{made:%Y-%m-%d %H:%M %Z}"


def holders(role: Role) -> list[str]:
    held = Membership.objects.filter(role=role, active=True, user__is_active=True).select_related("user")
    return sorted(one.user.known_as for one in held)


def next_step() -> str:
    """What the operator is told of the current institution, which is shut."""
    institution = current_institution()
    page = settings.SITE_URL + url_for(institution, "restored")
    step = f"{institution.slug} is shut to tutors and directors until its evaluation unit confirms: {page}"
    if holders(Role.UNIT):
        return step
    return f"{step} The unit has no member: run `gnomi set_role {institution.slug} ADDRESS unit`."
