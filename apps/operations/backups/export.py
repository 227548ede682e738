"""All that one institution has here, for it to take away."""

from pathlib import Path

from django.apps import apps

from apps.accounts import audit
from apps.accounts.models import Institution, User, within

from . import backup, container, db_tables

KIND = "export"
SECRET = {"accounts.apitoken": ("digest",)}
# An account is shared between institutions. The rest of it is a secret, or may tell of the others.
OF_A_USER = ("id", "username", "email")


def export(institution: Institution, path: Path) -> int:
    parts = [
        container.Part(
            db_tables.owned(table, institution.pk).filter(backup.lasting(table)), SECRET.get(db_tables.label(table), ())
        )
        for table in backup.tables(apps)
        if db_tables.owner(table)
    ]
    private = tuple(field.name for field in User._meta.concrete_fields if field.name not in OF_A_USER)
    parts.append(container.Part(User.objects.filter(db_tables.named_users(apps, institution.pk)), private))
    with db_tables.snapshot():
        count = container.write(path, parts, kind=KIND, institution=institution.slug)
    with within(institution):
        audit.record(None, "export.institution", institution, rows=count)
    return count
