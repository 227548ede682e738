"""Inserting many rows without a model instance for each, which would be a third of a large import's time."""

from collections.abc import Sequence
from typing import Any

from django.db import connection

from apps.accounts.models import TenantModel, current_institution


def insert(model: type[TenantModel], names: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> None:
    """`rows` hold the named fields, with keys as hexadecimal and JSON as text. Other fields take their defaults."""
    fields = {field.name: field for field in model._meta.concrete_fields}
    rest, blank = [name for name in fields if name not in names], model(institution=current_institution())
    defaults = [fields[name].get_db_prep_save(fields[name].pre_save(blank, True), connection) for name in rest]
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(fields[name].column)) for name in (*names, *rest))
    slots = f"({', '.join(['%s'] * len(fields))})"
    size = max(1, connection.ops.bulk_batch_size(list(fields.values()), rows))
    with connection.cursor() as cursor:
        for start in range(0, len(rows), size):
            chunk = rows[start : start + size]
            statement = (
                f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES {', '.join([slots] * len(chunk))}"
            )
            cursor.execute(statement, [value for row in chunk for value in (*row, *defaults)])
