"""Which modules a comparison covers."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from apps.accounts.access import Access
from apps.accounts.models import Role
from apps.surveys import gate
from apps.surveys.models import Directorship, Module, Programme, School


@dataclass(frozen=True, eq=False)
class Lineage:
    """A module with all the modules that it succeeds. It is one row wherever years are compared."""

    module: Module
    earlier: tuple[Module, ...]

    @cached_property
    def keys(self) -> frozenset[UUID]:
        return frozenset(module.pk for module in (self.module, *self.earlier))

    def heading(self) -> dict[str, object]:
        return {"id": self.module.pk, "name": str(self.module), "formerly": [str(module) for module in self.earlier]}


@dataclass(frozen=True, eq=False)
class Scope:
    """`kind` is programme, school, module or all. The key of all that a reader directs is None."""

    kind: str
    key: UUID | None
    name: str
    lineages: list[Lineage]
    # Each programme in it, with the keys of its modules.
    programmes: dict[Programme, frozenset[UUID]]

    @cached_property
    def keys(self) -> frozenset[UUID]:
        return keys_of(self.lineages)

    def lineages_of(self, programme: Programme) -> list[Lineage]:
        return [lineage for lineage in self.lineages if lineage.keys & self.programmes[programme]]


def keys_of(lineages: Iterable[Lineage]) -> frozenset[UUID]:
    return frozenset(key for lineage in lineages for key in lineage.keys)


def directed_schools(access: Access) -> QuerySet[School]:
    if access.has(Role.UNIT):
        return School.objects.all()
    return School.objects.filter(pk__in=Directorship.objects.filter(user=access.user).values("school"))


def resolve(access: Access, key: UUID | None) -> Scope:
    """The programme, school or module with this key, or with none, all that the user directs."""
    modules = {module.pk: module for module in gate.directed_modules(access)}
    programmes = _members(gate.directed_programmes(access))
    if key is None:
        name = access.institution.name if access.has(Role.UNIT) else _("All my modules")
        return Scope("all", None, name, _lineages(modules, modules), programmes)
    if key in modules:
        return Scope("module", key, str(modules[key]), _lineages([key], modules), {})
    for programme, members in programmes.items():
        if programme.pk == key:
            return Scope("programme", key, programme.name, _lineages(members, modules), {programme: members})
    school = directed_schools(access).filter(pk=key).first()
    if school is None:
        raise Http404
    own = {programme: members for programme, members in programmes.items() if programme.school_id == key}
    return Scope("school", key, school.name, _lineages(frozenset().union(*own.values()), modules), own)


def _members(programmes: QuerySet[Programme]) -> dict[Programme, frozenset[UUID]]:
    members = defaultdict(set)
    for programme, module in Module.objects.filter(programmes__in=programmes).values_list("programmes", "pk"):
        members[programme].add(module)
    return {programme: frozenset(members[programme.pk]) for programme in programmes.select_related("school")}


def _lineages(keys: Iterable[UUID], modules: dict[UUID, Module]) -> list[Lineage]:
    parents = defaultdict(set)
    for new, old in Module.objects.filter(succeeds__isnull=False).values_list("pk", "succeeds"):
        if old in modules:
            parents[new].add(old)
    ancestors: dict[UUID, set[UUID]] = {}
    for key in modules.keys() & set(keys):
        found, newest = {key}, {key}
        while newest := {old for new in newest for old in parents[new]} - found:
            found |= newest
        ancestors[key] = found - {key}
    # Modules that were entered as succeeding each other both keep a row.
    replaced = {old for new, earlier in ancestors.items() for old in earlier if new not in ancestors.get(old, ())}
    lineages = (
        Lineage(modules[key], tuple(sorted((modules[old] for old in earlier), key=str)))
        for key, earlier in ancestors.items()
        if key not in replaced
    )
    return sorted(lineages, key=lambda lineage: lineage.module.code)
