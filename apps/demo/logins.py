"""The demo's accounts: one for each role in each university."""

import json
import secrets
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from django.db import transaction
from django.utils import timezone

from apps.accounts.access import Access, access_for
from apps.accounts.models import ApiToken, Institution, Membership, Role, User, current_institution, within
from apps.accounts.tokens import issue_token


class Login(TypedDict):
    institution: str
    role: str
    username: str
    password: str
    token: str


def username(institution: Institution, role: str) -> str:
    return f"{institution.slug}-{role}"


def create(role: Role, name: str = "") -> Access:
    """An account in the current institution. It has no password until `renew` gives it one."""
    login = username(current_institution(), role)
    first_name, _, last_name = name.partition(" ")
    user = User.objects.create_user(login, f"{login}@example.org", first_name=first_name, last_name=last_name)
    Membership.objects.create(user=user, role=role)
    return access_for(user)


@transaction.atomic
def renew() -> list[Login]:
    """Give every demo account a new random password and token, which ends the old ones."""
    logins = []
    for institution in Institution.objects.filter(is_demo=True).order_by("slug"):
        with within(institution):
            logins += [_renew(institution, role) for role in Role.values]
    return logins


def _renew(institution: Institution, role: str) -> Login:
    user = User.objects.get(username=username(institution, role))
    # Hexadecimal, so that a double click in a terminal selects all of it.
    password = secrets.token_hex(10)
    user.set_password(password)
    user.save(update_fields=["password"])
    ApiToken.objects.filter(user=user, revoked_at=None).update(revoked_at=timezone.now())
    token = issue_token(user=user, name="gnomi demo")
    return Login(institution=institution.slug, role=role, username=user.username, password=password, token=token)


def write(logins: Sequence[Login], path: Path) -> None:
    """The file appears whole, and only its owner can read it."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as draft:
        json.dump(logins, draft, indent=2)
    Path(draft.name).replace(path)
