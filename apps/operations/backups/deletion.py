"""Removing an institution and all that is only its own."""

from typing import Any, NamedTuple

from axes.models import AccessAttempt
from django.apps import apps
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django_scopes import scopes_disabled

from apps.accounts.models import Institution, User

from ..jobs import clear_ownerless_uploads
from . import db_tables


class Deleted(NamedTuple):
    rows: int
    users: int


def delete(institution: Institution) -> Deleted:
    with transaction.atomic(), scopes_disabled():
        # From here on, no job or request can commit a new row of this institution.
        Institution.objects.select_for_update().get(pk=institution.pk)
        people = list(User.objects.filter(db_tables.named_users(apps, institution.pk)).values_list("pk", flat=True))
        # Foreign keys are checked at the end. But a many-to-many row is found through its parent, so it goes first.
        owned = sorted(filter(db_tables.owner, db_tables.of(apps)), key=lambda table: not table._meta.auto_created)
        rows = sum(_remove(db_tables.owned(table, institution.pk)) for table in owned)
        users = _forget(User.objects.filter(pk__in=people).exclude(db_tables.named_users(apps)))
    clear_ownerless_uploads()
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            # The log of recent writes still holds the text.
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return Deleted(rows, users)


def _remove(rows: QuerySet[Any]) -> int:
    """One statement. `delete` would load every row, and stop at those that are protected or append-only."""
    quote, table = connection.ops.quote_name, rows.model._meta
    keys, parameters = rows.order_by().values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {quote(table.db_table)} WHERE {quote(table.pk.column)} IN ({keys})", parameters)
        return int(cursor.rowcount)


def _forget(users: QuerySet[User]) -> int:
    keys = {str(pk) for pk in users.values_list("pk", flat=True)}
    sessions = [row.pk for row in Session.objects.iterator() if row.get_decoded().get(SESSION_KEY) in keys]
    Session.objects.filter(pk__in=sessions).delete()
    typed = Q(username__in=users.values("username")) | Q(username__in=users.values("email"))
    AccessAttempt.objects.filter(typed).delete()
    User.objects.filter(pk__in=keys).delete()
    return len(keys)
