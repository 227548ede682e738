"""Keeping the database's own order of rows from telling in which order responses were sent."""

import secrets
from collections.abc import Iterable, Iterator
from typing import Any
from uuid import UUID

from django.db import connection, models

from .models import Answer, Response

# With so many others, a row's place tells nothing, and no more than that are ever written anew.
COMPANY = 200


def company(responses: models.QuerySet[Response], new: Iterable[UUID] = ()) -> list[UUID]:
    """Within an import's turn: `new` and some open responses to mix them with, which others now cannot change."""
    keys = list(responses.filter(cell__sealed_at=None).values_list("pk", flat=True))
    chosen = list({*new, *secrets.SystemRandom().sample(keys, min(len(keys), COMPANY))})
    # Analysis and review lock a response's answers before its offering.
    list(Answer.objects.filter(response__in=chosen).select_for_update().order_by("pk").values_list("pk"))
    return chosen


def held(answers: models.QuerySet[Any]) -> list[Any]:
    """The rows of a query that locks answers. One that it waited for may have been written anew, and so be missed."""
    list(answers.values_list("pk"))
    return list(answers.all())


def mix(responses: models.QuerySet[Any]) -> None:
    """Within a transaction: write these responses anew in a random order, with all that belongs to them.

    An update would not do, since PostgreSQL leaves an updated row on its page.
    """
    for rows in _with_dependants(responses):
        _rewrite(rows)


def _with_dependants(rows: models.QuerySet[Any]) -> Iterator[models.QuerySet[Any]]:
    yield rows
    for link in rows.model._meta.related_objects:
        if link.on_delete is models.CASCADE:
            yield from _with_dependants(link.related_model._base_manager.filter(**{f"{link.field.name}__in": rows}))


def _rewrite(rows: models.QuerySet[Any]) -> None:
    """In plain SQL, which neither cascades nor stamps the time. Foreign keys are checked when the transaction ends."""
    table = connection.ops.quote_name(rows.model._meta.db_table)
    chosen, values = rows.order_by().values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE TEMPORARY TABLE mixed AS SELECT * FROM {table} WHERE id IN ({chosen})", values)
        cursor.execute(f"DELETE FROM {table} WHERE id IN (SELECT id FROM mixed)")
        cursor.execute(f"INSERT INTO {table} SELECT * FROM mixed ORDER BY random()")
        cursor.execute("DROP TABLE mixed")
