"""A cookie that shows that this browser has logged in to an account before: OWASP's device cookie.

It lets nobody in. It only gives the browser an allowance of wrong passwords that strangers cannot spend.
"""

import secrets
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac

from .models import User

COOKIE = "gnomi_device"
KEPT = timedelta(days=400)
# People share computers.
MOST_ACCOUNTS = 10


def _mark(user: User, nonce: str) -> str:
    # A new password voids the marks, or whoever knew the old one could have collected allowances with it.
    signature = salted_hmac(COOKIE, f"{user.pk} {user.password} {nonce}", algorithm="sha256").hexdigest()
    return f"{nonce}-{signature}"


def _marks(request: HttpRequest) -> list[str]:
    held = request.COOKIES.get(COOKIE, "").split(".")[:MOST_ACCOUNTS]
    return [mark for mark in held if mark.replace("-", "").isalnum() and mark.isascii()]


def _is_of(user: User, mark: str) -> bool:
    return constant_time_compare(mark, _mark(user, mark.partition("-")[0]))


def mark_of(request: HttpRequest, username: str) -> str | None:
    user = User.objects.filter(username=username).first()
    return next((mark for mark in _marks(request) if user and _is_of(user, mark)), None)


def remember(request: HttpRequest, response: HttpResponse, user: User) -> HttpResponse:
    others = [mark for mark in _marks(request) if not _is_of(user, mark)]
    response.set_cookie(
        COOKIE,
        ".".join([_mark(user, secrets.token_hex(12)), *others][:MOST_ACCOUNTS]),
        max_age=KEPT,
        path="/accounts/",
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response
