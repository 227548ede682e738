"""Telling which tutor a row means, and tying tutors to accounts by their e-mail address."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models.functions import Lower
from django.utils.translation import gettext as _

from apps.accounts import members
from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.accounts.models import Membership, Role, User

from ..models import Tutor
from ..naming import name_key
from . import teaching


def is_own(access: Access, tutor: Tutor) -> bool:
    return tutor.user_id == access.user.pk or members.is_own(access, tutor.email)


def entry_is_fixed(access: Access, tutor: Tutor) -> str:
    return _("You cannot change your own entry as a tutor. Ask a colleague.") if is_own(access, tutor) else ""


class Roster:
    """Finds a tutor by staff id, then by address, then by name. A namesake with another id or address is new."""

    def __init__(self) -> None:
        self._ids: dict[str, Tutor] = {}
        self._addresses: dict[str, Tutor] = {}
        self._names: dict[str, set[Tutor]] = defaultdict(set)
        for tutor in Tutor.objects.select_related("user"):
            self.add(tutor)

    def add(self, tutor: Tutor) -> None:
        self._ids[_id_key(tutor.staff_id)] = self._addresses[tutor.email.lower()] = tutor
        if tutor.user:
            self._addresses[tutor.user.email.lower()] = tutor
        for name in tutor.spellings:
            self._names[name_key(name)].add(tutor)

    def knows(self, tutor: Tutor, name: str) -> bool:
        return tutor in self._names[name_key(name)]

    def find(self, staff_id: str, address: str, name: str) -> Tutor | None:
        by_id = self._ids.get(_id_key(staff_id)) if staff_id else None
        by_address = self._addresses.get(address.lower()) if address else None
        if by_address and by_address != by_id and (by_id or (staff_id and by_address.staff_id)):
            message = _("%(address)s belongs to %(tutor)s, who has another staff id.")
            raise Refusal(message % {"address": address, "tutor": by_address})
        if by_id or by_address:
            return by_id or by_address
        namesakes = [
            tutor
            for tutor in self._names[name_key(name)]
            if name and not (staff_id and tutor.staff_id) and not (address and (tutor.email or tutor.user_id))
        ]
        if len(namesakes) > 1:
            raise Refusal(_("Several tutors are called %(name)s. Give the staff id.") % {"name": name})
        return namesakes[0] if namesakes else None


def _id_key(staff_id: str) -> str:
    # A spreadsheet drops the zeros in front of a number.
    return staff_id.casefold().lstrip("0") or staff_id


def check(access: Access, tutor: Tutor, stored: Tutor | None) -> None:
    if reason := entry_is_fixed(access, tutor) or (stored and entry_is_fixed(access, stored)):
        raise Refusal(reason)
    if not tutor.email:
        return
    tutor.email = members.clean_address(tutor.email)
    others = Tutor.objects.exclude(pk=tutor.pk)
    if other := (others.filter(email__iexact=tutor.email) | others.filter(user__email__iexact=tutor.email)).first():
        raise Refusal(_("%(address)s already belongs to %(tutor)s.") % {"address": tutor.email, "tutor": other})


def connect(access: Access, tutors: Collection[Tutor]) -> None:
    """Tie saved tutors to the accounts of their addresses.

    An administrator's tutors get an account and the role. The unit gives no roles, so its tutors are tied only to
    people who are members already: the gate must know what those people teach.
    """
    names = {tutor.email.lower(): tutor.name for tutor in tutors if tutor.email}
    if access.has(Role.ADMIN):
        accounts = members.enrol_tutors(access, names)
    else:
        known = Membership.objects.alias(address=Lower("user__email")).filter(address__in=names)
        accounts = {one.user.email.lower(): one.user for one in known.select_related("user")}
    for tutor in tutors:
        account = accounts.get(tutor.email.lower())
        if tutor.user_id and tutor.user != account and not access.has(Role.ADMIN):
            raise Refusal(
                _("%(tutor)s has an account, so only an administrator changes the address.") % {"tutor": tutor}
            )
        teaching.link(access, tutor=tutor, user=account)


def recognise(access: Access, user: User) -> None:
    """A new member may be on the tutor list already, and must then wait for release like any tutor."""
    if not user.email or Tutor.objects.filter(user=user).exists():
        return
    if tutor := Tutor.objects.filter(email__iexact=user.email, user=None).first():
        teaching.link(access, tutor=tutor, user=user)
