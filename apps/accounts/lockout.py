"""Slowing the guessing of passwords, from however many addresses, in a way that a stranger cannot turn on the owner.

Every check of a password draws on an allowance. All strangers share one for each username, whether or not it has an
account. A browser that has logged in to the account before has its own, and so have the account's sessions.
Besides, django-axes locks out an address that keeps failing. It asks `client_address` and `is_exempt` whom to count.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from ipaddress import ip_address, ip_network
from typing import Any, NamedTuple

from axes.handlers.proxy import AxesProxyHandler
from axes.utils import reset
from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from . import devices
from .models import Allowance, User


class Rate(NamedTuple):
    at_once: int
    then_every: timedelta


# More than the lockout lets one address spend, so a stranger needs several even to delay the owner's new browser.
STRANGERS = Rate(10, timedelta(minutes=2))
OWN = Rate(5, timedelta(minutes=15))


class TooManyAttempts(Exception):
    """The password was not looked at."""


def spelling(typed: str) -> str:
    """One spelling for each account, so that its attempts are counted together."""
    user = User.with_address(typed)
    return user.username if user else typed.lower() if "@" in typed else typed


@contextmanager
def at_login(request: Any, username: str) -> Iterator[None]:
    """Around the check of a password, which raises if it is wrong."""
    mark = devices.mark_of(request, username)
    request.is_known_device = bool(mark)
    # Asked first, so that an address which is locked out spends nothing.
    if not AxesProxyHandler.is_allowed(request, {"username": username}):
        raise TooManyAttempts
    with _drawing(_key("device", mark), OWN) if mark else _drawing(_of_strangers(username), STRANGERS):
        yield


@contextmanager
def in_session(user: User) -> Iterator[None]:
    """The same, for a person who is logged in: someone else may have sat down at their computer."""
    with _drawing(_key("session", user.get_session_auth_hash()), OWN):
        yield


def forgive(username: str) -> None:
    """End the lockouts that strangers caused."""
    reset(username=username)
    Allowance.objects.filter(key=_of_strangers(username)).delete()


def forget_old() -> None:
    Allowance.objects.filter(whole_at__lt=timezone.now()).delete()


def client_address(request: HttpRequest) -> str | None:
    """The address that the outermost of our own proxies saw. Whatever precedes it, the client may have written."""
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    behind = 0 < settings.PROXY_COUNT <= len(forwarded) and forwarded != [""]
    written = forwarded[-settings.PROXY_COUNT] if behind else request.META.get("REMOTE_ADDR", "")
    try:
        address = ip_address(written.strip())
    except ValueError:
        return request.META.get("REMOTE_ADDR") or None
    if address.version == 4:
        return str(address)
    # One household holds a whole IPv6 /64.
    return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False).network_address)


def is_exempt(request: HttpRequest, credentials: dict[str, Any] | None) -> bool:
    """Single sign-on names no user, so counting it would lock out everyone at an address.

    A browser that the account knows has a limit of its own, so a stranger at the same address cannot lock it out.
    """
    return "nonce" in (credentials or {}) or getattr(request, "is_known_device", False)


def _of_strangers(username: str) -> str:
    return _key("username", username.casefold())


def _key(kind: str, name: str) -> str:
    return salted_hmac(f"allowance of a {kind}", name, algorithm="sha256").hexdigest()


@contextmanager
def _drawing(key: str, rate: Rate) -> Iterator[None]:
    """Paid before the check and refunded if it passes, so that attempts in parallel cannot overdraw."""
    with transaction.atomic():
        now = timezone.now()
        allowance = Allowance.objects.select_for_update().get_or_create(key=key, defaults={"whole_at": now})[0]
        allowance.whole_at = max(allowance.whole_at, now) + rate.then_every
        if allowance.whole_at > timezone.now() + rate.at_once * rate.then_every:
            raise TooManyAttempts
        allowance.save(update_fields=["whole_at"])
    yield
    Allowance.objects.filter(key=key).update(whole_at=F("whole_at") - rate.then_every)
