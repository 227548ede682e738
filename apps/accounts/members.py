"""Giving and ending roles. Nobody changes their own, and an institution always keeps an administrator."""

from collections.abc import Collection, Mapping

from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.db.models.functions import Lower
from django.utils.translation import gettext as _

from . import audit
from .access import Access
from .errors import Refusal
from .models import ApiToken, AuditEntry, Institution, Membership, Role, User, current_institution
from .tokens import revoke

LONGEST_ADDRESS = 150


def clean_address(text: str) -> str:
    address = text.strip().removeprefix("mailto:")
    try:
        validate_email(address)
        valid = address.isascii() and len(address) <= LONGEST_ADDRESS
    except ValidationError:
        valid = False
    if not valid:
        raise Refusal(_("“%(text)s” is not an e-mail address.") % {"text": text[:LONGEST_ADDRESS]})
    return address.lower()


def _mailbox(address: str) -> tuple[str, str]:
    local, _at, domain = address.strip().lower().rpartition("@")
    return local.partition("+")[0], domain


def is_own(access: Access, address: str) -> bool:
    """Whether mail to this address reaches the user: most servers deliver name+anything@ to name@."""
    return bool(address and access.user.email) and _mailbox(address) == _mailbox(access.user.email)


def roles_are_fixed(access: Access, user: User) -> str:
    """Why this person may not change that user's roles, if the two are the same."""
    own = user == access.user or is_own(access, user.email)
    return _("You cannot change your own roles. Ask another administrator.") if own else ""


def require_other(access: Access, user: User) -> None:
    if not access.has(Role.ADMIN):
        raise Refusal(_("Only an administrator changes roles."))
    if reason := roles_are_fixed(access, user):
        raise Refusal(reason)


def people(addresses: Collection[str]) -> dict[str, User]:
    """The account of each clean address, made if need be. A new one has no password and no role."""
    accounts = User.objects.annotate(address=Lower("email")).filter(address__in=addresses)
    found: dict[str, User] = {user.address: user for user in accounts}
    new = [User(username=one, email=one, password=make_password(None)) for one in set(addresses) - set(found)]
    return found | {user.email: user for user in User.objects.bulk_create(new)}


def person(text: str) -> User:
    address = clean_address(text)
    return people([address])[address]


def save(access: Access, membership: Membership) -> None:
    require_other(access, membership.user)
    store(membership, by=access.user)


@transaction.atomic
def store(membership: Membership, *, by: User | None) -> None:
    """Save a role, for an administrator who has been checked or, with no user, for the operator."""
    # Two administrators who remove each other at the same moment must not both succeed.
    Institution.objects.select_for_update(no_key=True).filter(pk=current_institution().pk).values_list("pk").get()
    was_active = Membership.objects.filter(pk=membership.pk, active=True).exists()
    membership.save()
    if membership.active == was_active:
        return
    audit.record(by, "role.grant" if membership.active else "role.end", membership.user, role=membership.role)
    if membership.active:
        return
    held = Membership.objects.filter(active=True, user__is_active=True)
    if membership.role == Role.ADMIN and not held.filter(role=Role.ADMIN).exists():
        raise Refusal(_("The last administrator cannot be removed. Appoint another first."))
    if not held.filter(user=membership.user).exists():
        # Or they would work again on the day that the person came back.
        for token in ApiToken.objects.filter(user=membership.user, revoked_at=None):
            revoke(token, by=by)


@transaction.atomic
def enrol_tutors(access: Access, names: Mapping[str, str]) -> dict[str, User]:
    """Give each address an account and the tutor's role. A role that was ended stays ended."""
    accounts = people(names)
    known = set(Membership.objects.filter(role=Role.TUTOR, user__in=accounts.values()).values_list("user", flat=True))
    for user in accounts.values():
        require_other(access, user)
    added = Membership.objects.bulk_create(
        Membership(user=user, role=Role.TUTOR, name=names[address])
        for address, user in accounts.items()
        if user.pk not in known
    )
    AuditEntry.objects.bulk_create(audit.entry(access.user, "role.grant", one.user, role=one.role) for one in added)
    return accounts
