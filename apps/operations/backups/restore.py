"""Filling an empty database from a backup: build the tables as they were, load them, then migrate.

So a released migration is never removed, squashed or renamed, and every migration must be able to run in a transaction.
"""

import json
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, JSONField

from apps.accounts import after_restore
from apps.accounts.errors import Refusal
from apps.accounts.models import Institution, within
from apps.jobs import schema
from apps.jobs.commands import first_line

from . import backup, container, db_tables

MOST_ROWS, MOST_BYTES = 1000, 2**22


class Restored(NamedTuple):
    rows: int
    made: datetime


def restore(path: Path, *, reopen: bool) -> Restored:
    """All in one transaction, tables included, so no institution is ever open before it is shut."""
    with container.reading(path) as reader:
        wanted = _migrations(reader)
        made = datetime.fromisoformat(reader.manifest["made"]).astimezone(UTC)
        # SQLite changes its tables within a transaction only if its checks were put off before that began.
        with schema.alone(), connection.constraint_checks_disabled(), transaction.atomic():
            _require_empty()
            filled = _build(wanted)
            if {db_tables.label(table) for table in filled} != set(reader.manifest["tables"]):
                raise Refusal(f"{path} is damaged: it does not list the tables that a backup holds.")
            # Some migrations make a foreign key immediate for the rest of their transaction, which is this one.
            _on_postgresql("SET CONSTRAINTS ALL DEFERRED")
            count = sum(_load(reader, table) for table in filled)
            try:
                connection.check_constraints()
            except IntegrityError as error:
                raise Refusal(f"{path} is damaged: a row refers to one that is missing.") from error
            with connection.cursor() as cursor:
                for statement in connection.ops.sequence_reset_sql(no_style(), filled):
                    cursor.execute(statement)
            # A table cannot be altered while checks wait on rows that an earlier migration changed.
            _on_postgresql("SET CONSTRAINTS ALL IMMEDIATE")
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
            for institution in Institution.objects.all():
                with within(institution):
                    after_restore.restored(made, shut=not reopen)
            _on_postgresql(f"ANALYZE {', '.join(map(connection.ops.quote_name, _table_names()))}")
    return Restored(count, made)


def _on_postgresql(statement: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(statement)


def _migrations(reader: container.Reader) -> set[backup.Migration]:
    if reader.kind != backup.KIND:
        raise Refusal("This is the export of one institution. Only what `gnomi backup` wrote can be restored.")
    later = (
        f"This backup was made by Gnomi {reader.manifest['gnomi']!s:.20}. Restore it with that version or a later one."
    )
    if reader.format > container.FORMAT:
        raise Refusal(later)
    wanted = {(app, name) for app, name in reader.manifest["migrations"]}
    if not wanted or wanted - MigrationLoader(None).graph.nodes.keys():
        raise Refusal(later)
    return wanted


def _table_names() -> list[str]:
    return connection.introspection.table_names()


def _require_empty() -> None:
    """Tables without an institution or a user count as empty: starting the server once leaves those."""
    ours = {table._meta.db_table for table in apps.get_models(include_auto_created=True)} | {"django_migrations"}
    present = set(_table_names())
    roots = [apps.get_model(name) for name in (db_tables.INSTITUTION, db_tables.USER)]
    if present - ours or any(root._meta.db_table in present and db_tables.rows(root).exists() for root in roots):
        raise Refusal("This database is not empty. Point GNOMI_DATA or DATABASE_URL at a new one.")


def _build(wanted: set[backup.Migration]) -> list[db_tables.Table]:
    if backup.applied(MigrationLoader(connection)) - wanted:
        with connection.schema_editor() as editor:
            for name in _table_names():
                editor.execute(editor.sql_delete_table % {"table": editor.quote_name(name)})
    executor = MigrationExecutor(connection)
    state = executor.migrate(backup.latest(executor.loader, wanted))
    return backup.tables(state.apps)


def _load(reader: container.Reader, table: db_tables.Table) -> int:
    """In plain SQL: a model would stamp its rows with the present time."""
    name, fields = db_tables.label(table), table._meta.concrete_fields
    quote, count = connection.ops.quote_name, 0
    start = f"INSERT INTO {quote(table._meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)})"
    slots = f"({', '.join(['%s'] * len(fields))})"
    converters = [(field.attname, _converter(field)) for field in fields]
    size = min(MOST_ROWS, connection.ops.bulk_batch_size(list(fields), [None] * MOST_ROWS))
    with connection.cursor() as cursor:
        for batch in _batches(reader.rows(name), size):
            try:
                values = [convert(row[column]) for row in batch for column, convert in converters]
                cursor.execute(f"{start} VALUES {', '.join([slots] * len(batch))}", values)
            except (ValidationError, ValueError, IntegrityError) as error:
                raise Refusal(f"The backup has a row of {name} that cannot be stored. Nothing was restored.") from error
            except DataError as error:
                reason = first_line(error).partition(': "')[0]
                raise Refusal(f"The database refuses a row of {name}: {reason}. Nothing was restored.") from error
            count += len(batch)
    if count != reader.manifest["tables"][name]:
        raise Refusal(f"The backup is damaged: it lacks rows of {name}. Nothing was restored.")
    return count


def _converter(field: Field[Any, Any]) -> Callable[[Any], Any]:
    # Not `connection`, a proxy that would be looked up for every value.
    database = connections["default"]
    if isinstance(field, JSONField):
        return lambda value: None if value is None and field.null else json.dumps(value)
    return lambda value: field.get_db_prep_save(field.to_python(value), database)


def _batches(rows: Iterator[tuple[dict[str, Any], int]], most: int) -> Iterator[list[dict[str, Any]]]:
    batch, weight = [], 0
    for row, size in rows:
        batch.append(row)
        weight += size
        if len(batch) == most or weight >= MOST_BYTES:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
