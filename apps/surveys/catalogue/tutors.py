"""Telling which tutor a row means, and tying tutors to accounts by their e-mail address."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Q
from django.db.models.functions import Lower
from django.utils.translation import gettext as _

from apps.accounts import members, mistaken_roles
from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.accounts.models import Membership, Role, User

from ..models import Response, Tutor
from ..naming import may_be, name_key, name_parts
from . import teaching


def is_own(access: Access, tutor: Tutor) -> bool:
    return tutor.user_id == access.user.pk or members.is_own(access, tutor.email)


def entry_is_fixed(access: Access, tutor: Tutor) -> str:
    return _("You cannot change your own entry as a tutor. Ask a colleague.") if is_own(access, tutor) else ""


def addresses(tutor: Tutor) -> set[str]:
    return {tutor.email.lower(), tutor.user.email.lower() if tutor.user else ""} - {""}


def described(tutor: Tutor) -> str:
    details = ", ".join(filter(None, (tutor.staff_id, tutor.user.known_as if tutor.user else tutor.email)))
    return f"{tutor} ({details})" if details else str(tutor)


def id_key(staff_id: str) -> str:
    # A spreadsheet drops the zeros in front of a number.
    return staff_id.casefold().lstrip("0") or staff_id


def tutor_key(said: str) -> str:
    """The form in which a file's words for a tutor are compared. Only in a name is their order free."""
    if " " not in said and ("@" in said or any(map(str.isdigit, said))):
        return said.lower() if "@" in said else id_key(said)
    return name_key(said)


def may_be_called(tutor: Tutor, name: str) -> bool:
    """Whether a name is one of their spellings, or could be a correction of their name. A first name is too little."""
    given = name_parts(name)
    if not given or given in map(name_parts, tutor.spellings):
        return True
    short, long = sorted((name, tutor.name), key=lambda one: len(name_parts(one)))
    return may_be(name_parts(short), name_parts(long if len(name_parts(short)) > 1 else _surname(long)))


def _surname(name: str) -> str:
    return name.partition(",")[0] if "," in name else name.rpartition(" ")[2]


def several_called(name: str) -> Refusal:
    return Refusal(_("Several tutors are called %(name)s. Give the staff id.") % {"name": name})


def namesake(tutor: Tutor) -> str:
    message = _("%(tutor)s is added beside a tutor of the same name. If they are one person, merge them under Tutors.")
    return message % {"tutor": tutor}


class Roster:
    """Finds a tutor by staff id, then by address, then by name. A namesake with another id or address is new."""

    def __init__(self, tutors: Iterable[Tutor] | None = None) -> None:
        self._ids: dict[str, Tutor] = {}
        self._addresses: dict[str, Tutor] = {}
        self._names: dict[str, dict[Tutor, None]] = defaultdict(dict)
        for tutor in Tutor.objects.select_related("user") if tutors is None else tutors:
            self.add(tutor)

    def add(self, tutor: Tutor) -> None:
        self._ids[id_key(tutor.staff_id)] = tutor
        self._addresses |= dict.fromkeys(addresses(tutor), tutor)
        for name in tutor.spellings:
            self._names[name_key(name)][tutor] = None

    def with_id(self, staff_id: str) -> Tutor | None:
        return self._ids.get(id_key(staff_id)) if staff_id else None

    def with_address(self, address: str) -> Tutor | None:
        return self._addresses.get(address.lower())

    def called(self, *names: str) -> list[Tutor]:
        return list({tutor: None for name in names if name for tutor in self._names[name_key(name)]})

    def knows(self, tutor: Tutor, name: str) -> bool:
        return tutor in self._names[name_key(name)]

    def find(self, staff_id: str, address: str, name: str) -> Tutor | None:
        by_id, by_address = self.with_id(staff_id), self.with_address(address)
        # With the same name and address, it is the staff id that is being corrected.
        another = by_address and staff_id and by_address.staff_id and not self.knows(by_address, name)
        if by_address and by_address != by_id and (by_id or another):
            message = _(
                "%(address)s belongs to %(tutor)s, who has another staff id. Correct whichever is wrong, "
                "or merge the two under Tutors if they are one person."
            )
            raise Refusal(message % {"address": address, "tutor": by_address})
        if by_id or by_address:
            return by_id or by_address
        namesakes = [
            tutor
            for tutor in self.called(name)
            if not (staff_id and tutor.staff_id) and not (address and (tutor.email or tutor.user_id))
        ]
        if len(namesakes) > 1:
            raise several_called(name)
        return namesakes[0] if namesakes else None

    def require_free(self, tutor: Tutor) -> None:
        """Refuse a tutor whose staff id or address one of these has."""
        holders = {tutor.staff_id: self.with_id(tutor.staff_id), tutor.email: self.with_address(tutor.email)}
        for detail, other in holders.items():
            if other:
                message = _(
                    "“%(detail)s” already belongs to %(tutor)s. Correct whichever is wrong, "
                    "or merge the two under Tutors if they are one person."
                )
                raise Refusal(message % {"detail": detail, "tutor": other})


def check(access: Access, tutor: Tutor, stored: Tutor | None) -> None:
    if reason := entry_is_fixed(access, tutor) or (stored and entry_is_fixed(access, stored)):
        raise Refusal(reason)
    alike = Q(pk__in=[])
    if tutor.email:
        tutor.email = members.clean_address(tutor.email)
        alike |= Q(email__iexact=tutor.email) | Q(user__email__iexact=tutor.email)
    if tutor.staff_id and not (stored and stored.staff_id == tutor.staff_id):
        alike |= Q(staff_id__iendswith=id_key(tutor.staff_id))
    Roster(Tutor.objects.filter(alike).exclude(pk=tutor.pk).select_related("user")).require_free(tutor)
    if stored and stored.user and tutor.email not in addresses(stored) and not may_be_called(stored, tutor.name):
        teaching.require_no_results(stored, stored.user)
    if stored and stored.name != tutor.name and Response.objects.filter(class_group__teachings__tutor=stored).exists():
        # Students wrote of them under that name, which must stay masked.
        tutor.add_spelling(stored.name)


def connect(access: Access, tutors: Collection[Tutor], freed: Collection[User] = ()) -> list[Membership]:
    """Tie saved tutors to the accounts of their addresses, and return the roles that former addresses have lost.

    `freed` are the accounts of tutors who have just been removed.
    An administrator's tutors get an account and the role. The unit gives no roles, so its tutors are tied only to
    people who are members already: the gate must know what those people teach.
    """
    names = {tutor.email.lower(): tutor.name for tutor in tutors if tutor.email}
    if access.has(Role.ADMIN):
        accounts = members.enrol_tutors(access, names)
    else:
        known = Membership.objects.alias(address=Lower("user__email")).filter(address__in=names)
        accounts = {one.user.email.lower(): one.user for one in known.select_related("user")}
    moving = [tutor for tutor in tutors if tutor.user != accounts.get(tutor.email.lower())]
    former, wanted = [*freed, *(tutor.user for tutor in moving if tutor.user)], set(accounts.values())
    for tutor in moving:
        if tutor.user and not access.has(Role.ADMIN):
            raise Refusal(
                _("%(tutor)s has an account, so only an administrator changes the address.") % {"tutor": tutor}
            )
        if tutor.user in wanted:
            # Two tutors had each other's address.
            teaching.link(access, tutor=tutor, user=None)
    for tutor in moving:
        teaching.link(access, tutor=tutor, user=accounts.get(tutor.email.lower()))
        if tutor.user in former:
            Membership.objects.filter(user=tutor.user, role=Role.TUTOR).update(name=tutor.name)
    return _free(access, former)


def _free(access: Access, users: Collection[User]) -> list[Membership]:
    """Take the tutor's role from those of these who are no longer on the tutor list."""
    return mistaken_roles.take_back(access, [user for user in users if not user.tutors.exists()], Role.TUTOR)


def rename_member(tutor: Tutor, former: str) -> None:
    """Their membership follows a corrected name, unless it has been given one of its own."""
    if tutor.user_id and tutor.name != former:
        Membership.objects.filter(user=tutor.user_id, role=Role.TUTOR, name=former).update(name=tutor.name)


def recognise(access: Access, user: User) -> None:
    """A new member may be on the tutor list already, and must then wait for release like any tutor."""
    if not user.email or Tutor.objects.filter(user=user).exists():
        return
    if tutor := Tutor.objects.filter(email__iexact=user.email, user=None).first():
        teaching.link(access, tutor=tutor, user=user)
