"""API tokens. Each belongs to one member of one institution, and only its hash is stored."""

import hashlib
import secrets

from django.utils import timezone

from . import audit
from .models import ApiToken, User


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def issue_token(*, user: User, name: str) -> str:
    """Make a token for the current institution. This is the only time that it can be read."""
    token = secrets.token_urlsafe(32)
    ApiToken.objects.create(user=user, name=name, digest=_digest(token))
    audit.record(user, "token.create", name)
    return token


def revoke(token: ApiToken, *, by: User | None) -> None:
    token.revoked_at = timezone.now()
    token.save(update_fields=["revoked_at"])
    audit.record(by, "token.revoke", token, owner=token.user.username)


def owner_of(token: str) -> User | None:
    found = ApiToken.objects.filter(digest=_digest(token), revoked_at=None).select_related("user").first()
    return found.user if found else None
