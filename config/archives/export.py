"""All that one institution has here, for it to take away."""

from pathlib import Path

from django.apps import apps

from apps.accounts import audit
from apps.accounts.models import Institution, User, within

from . import backup, container, tables

KIND = "export"
SECRET = {"accounts.apitoken": ("digest",)}
# An account is shared between institutions. The rest of it is a secret, or may tell of the others.
OF_A_USER = ("id", "username", "email")


def export(institution: Institution, path: Path) -> int:
    parts = [
        container.Part(
            tables.owned(table, institution.pk).filter(backup.lasting(table)), SECRET.get(tables.label(table), ())
        )
        for table in tables.of(apps)
        if tables.owner(table) and tables.label(table) not in backup.LEFT_OUT
    ]
    private = tuple(field.name for field in User._meta.concrete_fields if field.name not in OF_A_USER)
    parts.append(container.Part(User.objects.filter(tables.named_users(apps, institution.pk)), private))
    with tables.snapshot():
        count = container.write(path, parts, kind=KIND, institution=institution.slug)
    with within(institution):
        audit.record(None, "export.institution", institution, rows=count)
    return count
