"""The tables that hold an installation's data, and whose each row is."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.apps.registry import Apps
from django.db import connection, transaction
from django.db.models import ForeignKey, Model, Q, QuerySet

APPS = ("accounts", "jobs", "surveys", "nlp", "reports")
INSTITUTION, USER = "accounts.institution", "accounts.user"

Table = type[Model]


def label(table: Table) -> str:
    return table._meta.label_lower


def links(table: Table) -> list[ForeignKey[Any, Any]]:
    return [field for field in table._meta.concrete_fields if isinstance(field, ForeignKey)]


def target(link: ForeignKey[Any, Any]) -> Table:
    return link.target_field.model


def of(registry: Apps) -> list[Table]:
    """Ours, with those behind many-to-many fields. Django's groups and permissions give no access here."""
    ours = [table for table in registry.get_models(include_auto_created=True) if table._meta.app_label in APPS]
    return sorted((t for t in ours if all(target(f)._meta.app_label in APPS for f in links(t))), key=label)


def rows(table: Table) -> QuerySet[Any]:
    """Of every institution, whatever the scope."""
    return QuerySet(table)


def owner(table: Table) -> str | None:
    """The lookup from a row to its institution. None for a table that institutions share."""
    if label(table) == INSTITUTION:
        return "pk"
    if table._meta.auto_created:
        return f"{links(table)[0].name}__institution"
    return next((field.name for field in links(table) if label(target(field)) == INSTITUTION), None)


def owned(table: Table, institution: int) -> QuerySet[Any]:
    lookup = owner(table)
    return rows(table).filter(**{lookup: institution}) if lookup else rows(table).none()


def named_users(registry: Apps, institution: int | None = None) -> Q:
    """Selects the users to whom an institution's rows refer, or those of any institution."""
    named = Q(pk__in=[])
    for table in of(registry):
        own = rows(table) if institution is None else owned(table, institution)
        for field in links(table):
            if label(target(field)) == USER:
                named |= Q(pk__in=own.exclude(**{field.name: None}).order_by().values(field.name))
    return named


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query inside sees the same moment, and nobody has to wait for it."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    with connection.cursor() as cursor:
        # `atomic` would take SQLite's one write lock.
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
