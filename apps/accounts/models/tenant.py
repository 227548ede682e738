"""Rows that belong to one institution, and can be read or written only within its scope."""

import uuid
from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, ClassVar, Self, TypeVar

from django.core.exceptions import FullResultSet
from django.db import models
from django.db.models.sql import Query
from django_scopes import ScopeError, get_scope, scope

from .institutions import Institution

M = TypeVar("M", bound="TenantModel")


def within(institution: Institution | None) -> AbstractContextManager[None]:
    """Enter an institution's scope. None leaves any scope: tenants' rows are then out of reach."""
    return scope(institution=institution)


def current_institution() -> Institution:
    institution = get_scope().get("institution")
    if not isinstance(institution, Institution):
        raise ScopeError("This needs an institution's scope.")
    return institution


def _scopes_enabled() -> bool:
    return get_scope().get("_enabled", True)


class InScope(models.Func):
    """True for the current institution's rows.

    The scope is read when the query runs, not when it is built, so the querysets that forms, serializers and the admin
    make at import time are scoped too.
    """

    output_field = models.BooleanField()

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **kwargs: Any) -> tuple[str, Any]:
        if not _scopes_enabled():
            raise FullResultSet
        column, params = compiler.compile(self.source_expressions[0])
        return f"{column} = %s", [*params, current_institution().pk]


class TenantQuerySet(models.QuerySet[M]):
    def bulk_create(self, objs: Iterable[M], *args: Any, **kwargs: Any) -> list[M]:
        rows = list(objs)
        for row in rows:
            row.claim(look_up=False)
        return super().bulk_create(rows, *args, **kwargs)


@cache
def _in_scope(model: type["TenantModel"]) -> Query:
    """Every queryset starts from a copy of this, which takes a fraction of the time of filtering afresh."""
    return TenantQuerySet(model).filter(InScope("institution")).query


class TenantManager(models.Manager[M]):
    def get_queryset(self) -> TenantQuerySet[M]:
        return TenantQuerySet(self.model, query=_in_scope(self.model).chain(), using=self._db)


class TenantModel(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    # No index: it selects little, and SQLite would prefer it to the index that a query needs.
    institution = models.ForeignKey(Institution, models.CASCADE, related_name="+", editable=False, db_index=False)

    objects: ClassVar[TenantManager[Self]] = TenantManager()

    class Meta:
        abstract = True
        # Following a foreign key is scoped as well.
        base_manager_name = "objects"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.claim(look_up=kwargs.get("update_fields") is None)
        super().save(*args, **kwargs)

    def validate_constraints(self, exclude: Any = None) -> None:
        # Forms leave the institution out, which would skip every constraint that names it.
        self.institution_id = self.institution_id or current_institution().pk
        super().validate_constraints(set(exclude or ()) - {"institution"})

    def claim(self, *, look_up: bool) -> None:
        """Give the row to the current institution, and refuse a row or a link that belongs to another."""
        if not _scopes_enabled():
            return
        mine = current_institution().pk
        if self.institution_id is None:
            self.institution_id = mine
        linked = (row for row in self._state.fields_cache.values() if isinstance(row, TenantModel))
        if self.institution_id != mine or any(row.institution_id not in (mine, None) for row in linked):
            raise ScopeError(f"This {type(self).__name__} belongs or links to another institution.")
        for field in self._meta.concrete_fields if look_up else ():
            if isinstance(field, models.ForeignKey) and not field.is_cached(self):
                target, key = field.remote_field.model, getattr(self, field.attname)
                if key and issubclass(target, TenantModel) and not target.objects.filter(pk=key).exists():
                    raise ScopeError(f"This {type(self).__name__} links to a row outside its institution.")
