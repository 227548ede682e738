from .models import AuditEntry, User


def record(user: User | None, action: str, subject: object = "", **detail: object) -> None:
    """Append to the audit log. `action` reads "area.verb", and nothing here may hold comment text."""
    AuditEntry.objects.create(
        actor=user.username if user else "", action=action, subject=str(subject)[:300], detail=detail
    )
