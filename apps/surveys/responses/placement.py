"""Finding each row's class in the catalogue. What is missing is made in memory, and saved only by `save`."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _
from rapidfuzz import fuzz, process

from apps.accounts.errors import Refusal
from apps.accounts.models import TenantModel

from .. import models as m
from ..catalogue.terms import date_term
from ..naming import name_key
from ..text_keys import code_key, in_latin, words
from .incoming import Place

NEAR = 70
LONGEST_CODE = 100


@dataclass
class Unknown:
    """A module or tutor that the catalogue lacks. `near` pairs the keys and names of those that it may mean."""

    kind: str
    name: str
    near: list[tuple[str, str]]


@dataclass
class Decisions:
    """Names in the file, each with the code, name or key that it means; empty for a new one."""

    modules: dict[str, str] = field(default_factory=dict)
    tutors: dict[str, str] = field(default_factory=dict)
    create: bool = False


class Placer:
    def __init__(self, decisions: Decisions, remembered: dict[str, str]) -> None:
        self.decisions = decisions
        self.new: list[TenantModel] = []
        self.unknown: list[Unknown] = []
        self.module_matches: dict[str, str] = {}
        self.classes: dict[UUID, list[m.Class]] = defaultdict(list)
        self.staff: dict[UUID, set[UUID]] = defaultdict(set)
        self._modules, self._tutors = list(m.Module.objects.all()), list(m.Tutor.objects.all())
        modules = _index((x, [code_key(x.name)]) for x in self._modules)
        modules |= _index((x, [code_key(x.code), code_key(str(x)), str(x.pk)]) for x in self._modules)
        self._module_index = {name: modules.get(pk, []) for name, pk in remembered.items()} | modules
        self._tutor_index = _index(
            (x, [*map(name_key, [*x.spellings, x.staff_id, x.email]), str(x.pk)]) for x in self._tutors
        )
        self._decided_modules = {code_key(name): meant for name, meant in decisions.modules.items()}
        self._decided_tutors = {name_key(name): meant for name, meant in decisions.tutors.items()}
        self._programmes = {code_key(text): x for x in m.Programme.objects.all() for text in (x.name, x.code)}
        self._terms = list(m.Term.objects.select_related("year"))
        self._years = list(m.AcademicYear.objects.all())
        self._met: dict[tuple[Any, ...], Any] = {}
        self._links: set[tuple[UUID, UUID]] = set()
        self._aliases: list[tuple[m.Tutor, str]] = []
        self._enrolled: list[m.Class] = []
        self._fresh: set[UUID] = set()

    def _add(self, row: Any) -> Any:
        self.new.append(row)
        return row

    def term(self, name: str) -> m.Term:
        if ("term", name) not in self._met:
            self._met["term", name] = self._find_term(name)
        return self._met["term", name]

    def _find_term(self, name: str) -> m.Term:
        dated = date_term(name)
        same = [term for term in self._terms if words(term.name) == words(name)]
        if dated and not same:
            year = [term for term in self._terms if term.year.starts == dated.starts]
            same = [term for term in year if date_term(term.name) == dated]
        if same:
            return same[0]
        if dated is None or len(name) > LONGEST_CODE:
            message = _(
                "Gnomi cannot tell the year of the term “%(name).60s”. "
                "Ignore that column, and give the term with its year, such as “Autumn 2025”."
            )
            raise Refusal(message % {"name": name})
        if not (found := next((year for year in self._years if year.starts == dated.starts), None)):
            found = self._add(m.AcademicYear(name=f"{dated.starts}-{dated.starts + 1}", starts=dated.starts))
            self._years.append(found)
        self._terms.append(self._add(m.Term(year=found, name=name, position=dated.position)))
        return self._terms[-1]

    def module(self, place: Place) -> m.Module:
        key = code_key(place.module)
        if ("module", key) not in self._met:
            self._met["module", key] = self._find_module(place, key)
        module = self._met["module", key]
        if place.programme and module.pk in self._fresh:
            if code_key(place.programme) not in self._programmes:
                programme = m.Programme(code=place.programme[:LONGEST_CODE], name=place.programme)
                self._programmes[code_key(place.programme)] = self._add(programme)
            self._links.add((module.pk, self._programmes[code_key(place.programme)].pk))
        return module

    def _find_module(self, place: Place, key: str) -> m.Module:
        found = self._module_index.get(key, [])
        if meant := self._decided_modules.get(key):
            found = self._module_index.get(meant) or self._module_index.get(code_key(meant), [])
            if len(found) != 1:
                raise Refusal(_("The catalogue has no module “%(name)s”.") % {"name": meant})
            self.module_matches[key] = str(found[0].pk)
        if len(found) == 1:
            return found[0]
        if key not in self._decided_modules and self._modules and (found or not self.decisions.create):
            near = found or _nearest(f"{place.module} {place.module_name}", self._modules)
            self.unknown.append(Unknown("module", place.module, [(str(x.pk), str(x)) for x in near]))
        module = self._add(m.Module(code=place.module[:LONGEST_CODE], name=place.module_name or place.module))
        self._fresh.add(module.pk)
        return module

    def tutor(self, name: str) -> m.Tutor:
        key = name_key(name)
        if ("tutor", key) not in self._met:
            self._met["tutor", key] = self._find_tutor(name, key)
        return self._met["tutor", key]

    def _find_tutor(self, name: str, key: str) -> m.Tutor:
        found = self._tutor_index.get(key, [])
        if meant := self._decided_tutors.get(key):
            chosen = self._tutor_index.get(meant) or self._tutor_index.get(name_key(meant), [])
            if len(chosen) != 1:
                raise Refusal(_("The catalogue has no tutor, or several, called “%(name)s”.") % {"name": meant})
            self._aliases += [] if found else [(chosen[0], name)]
            return chosen[0]
        if len(found) == 1:
            return found[0]
        if key not in self._decided_tutors and self._tutors and (found or not self.decisions.create):
            near = found or _nearest(name, self._tutors)
            self.unknown.append(Unknown("tutor", name, [(str(x.pk), f"{x} {x.staff_id}".strip()) for x in near]))
        return self._add(m.Tutor(name=name[:200]))

    def _offering(self, module: m.Module, term: m.Term) -> m.Offering:
        if ("loaded", term.pk) not in self._met:
            self._met["loaded", term.pk] = True
            for offering in m.Offering.objects.filter(term=term).select_related("module", "term"):
                self._met["offering", offering.module_id, term.pk] = offering
            classes = m.Class.objects.filter(offering__term=term)
            for group in classes.select_related("offering__module", "offering__term"):
                self.classes[group.offering_id].append(group)
            teachings = m.Teaching.objects.filter(class_group__offering__term=term)
            for group_id, tutor_id in teachings.values_list("class_group", "tutor"):
                self.staff[group_id].add(tutor_id)
        if ("offering", module.pk, term.pk) not in self._met:
            self._met["offering", module.pk, term.pk] = self._add(m.Offering(module=module, term=term))
        return self._met["offering", module.pk, term.pk]

    def class_of(self, place: Place, rated: Iterable[m.Tutor]) -> m.Class:
        """`rated` are the co-tutors to whom the place's ratings are tied."""
        offering = self._offering(self.module(place), self.term(place.term))
        tutors = [self.tutor(name) for name in place.tutors]
        classes = self.classes[offering.pk]
        if place.group:
            group = next((group for group in classes if code_key(group.code) == code_key(place.group)), None)
        else:
            group = self._by_tutors(offering, {tutor.pk for tutor in tutors})
        if group is None:
            taken = {group.code for group in classes}
            code = place.group[:LONGEST_CODE] or next(str(n) for n in count(1) if str(n) not in taken)
            group = self._add(m.Class(offering=offering, code=code))
            classes.append(group)
            self._fresh.add(group.pk)
        if group.enrolment is None and place.enrolment:
            group.enrolment = place.enrolment
            self._enrolled += [] if group.pk in self._fresh else [group]
        for tutor in (*tutors, *rated):
            if tutor.pk not in self.staff[group.pk]:
                # A name in a file opens no class that the catalogue already holds, until the unit confirms it.
                status = m.Teaching.Status.CONFIRMED if group.pk in self._fresh else m.Teaching.Status.PROPOSED
                self._add(m.Teaching(class_group=group, tutor=tutor, status=status))
                self.staff[group.pk].add(tutor.pk)
        return group

    def _by_tutors(self, offering: m.Offering, tutors: set[UUID]) -> m.Class | None:
        """With no code, rows about different tutors go to different classes, so that none reads of another."""
        classes = self.classes[offering.pk]
        known = [group for group in classes if group.pk not in self._fresh]
        fitting = [group for group in classes if self.staff[group.pk] == tutors and (tutors or not known)]
        fitting = fitting or [group for group in known if tutors <= self.staff[group.pk]]
        if not tutors and len(fitting) > 1:
            fitting = [group for group in fitting if not self.staff[group.pk]] or fitting
        if len(fitting) > 1:
            message = _("%(offering)s has several classes. Say which one these responses belong to.")
            raise Refusal(message % {"offering": offering})
        if not fitting and len(known) == 1 and not self.staff[known[0].pk]:
            return known[0]
        return fitting[0] if fitting else None

    def created(self, model: type[TenantModel]) -> list[Any]:
        return [row for row in self.new if isinstance(row, model)]

    def save(self) -> None:
        for model in (m.AcademicYear, m.Term, m.Programme, m.Module, m.Offering, m.Tutor, m.Class, m.Teaching):
            model.objects.bulk_create(self.created(model))
        link = m.Module.programmes.through
        link.objects.bulk_create(link(module_id=module, programme_id=programme) for module, programme in self._links)
        m.Class.objects.bulk_update(self._enrolled, ["enrolment"], batch_size=500)
        for tutor, name in self._aliases:
            tutor.add_spelling(name)
            tutor.save(update_fields=["aliases"])


def _index(entries: Iterable[tuple[Any, list[str]]]) -> dict[str, list[Any]]:
    index = defaultdict(list)
    for row, keys in entries:
        for key in set(keys) - {""}:
            index[key].append(row)
    return dict(index)


def _nearest(name: str, rows: list[Any]) -> list[Any]:
    choices = [in_latin(str(row)) for row in rows]
    found = process.extract(in_latin(name), choices, scorer=fuzz.WRatio, limit=3, score_cutoff=NEAR)
    return [rows[position] for _choice, _score, position in found]
