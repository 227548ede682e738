"""Writing to the audit log."""

from uuid import UUID

from django.db.models import Model

from .models import AuditEntry, User, within


def person_behind(row: object) -> UUID | None:
    """The key of the tutor or the account that a row is, or belongs to."""
    if isinstance(row, Model) and row._meta.model_name in ("tutor", "user"):
        return row.pk
    return getattr(row, "tutor_id", None) or getattr(row, "user_id", None)


def entry(
    user: User | None, action: str, subject: object = "", *, about: object = None, **detail: object
) -> AuditEntry:
    """Not saved yet. It is tied to the person behind its subject, or behind `about` where the subject is only words."""
    return AuditEntry(
        actor=user.username if user else "",
        action=action,
        subject=str(subject)[:300],
        about=person_behind(about or subject),
        detail=detail,
    )


def record_everywhere(about: User, action: str) -> None:
    """Of something that befell an account, in the log of each institution that it opens."""
    for institution in about.institutions():
        with within(institution):
            record(None, action, about)


def record(user: User | None, action: str, subject: object = "", **detail: object) -> None:
    """Append an `entry` to the audit log. `action` reads "area.verb", and nothing here may hold comment text."""
    entry(user, action, subject, **detail).save()
