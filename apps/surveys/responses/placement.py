"""Finding each row's class in the catalogue. What is missing is made in memory, and saved only by `save`."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import count
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from apps.accounts.errors import Refusal
from apps.accounts.models import TenantModel

from .. import models as m
from ..limits import LONGEST_CODE
from ..text_keys import code_key
from .incoming import Place
from .matching.answers import Answers, Decisions, Unknown
from .matching.classes import Classes, Listed
from .matching.modules import Modules
from .matching.terms import Terms
from .matching.tutors import Tutors


class Placer:
    def __init__(self, decisions: Decisions | None = None) -> None:
        self.answers = Answers(decisions or Decisions())
        self.new = self.answers.new
        self.classes: dict[UUID, list[m.Class]] = defaultdict(list)
        self.staff: dict[UUID, set[UUID]] = defaultdict(set)
        self._terms, self._modules = Terms(self.answers), Modules(self.answers)
        self._tutors, self._classes = Tutors(self.answers), Classes(self.answers)
        self._add = self.answers.add
        self._places: list[Place] = []
        self._programmes = {code_key(text): x for x in m.Programme.objects.all() for text in (x.name, x.code)}
        self._met: dict[tuple[Any, ...], Any] = {}
        self._links: set[tuple[UUID, UUID]] = set()
        self._enrolled: list[m.Class] = []
        self._fresh: set[UUID] = set()

    def expect(self, places: Iterable[Place]) -> None:
        """Take in all that a file names, before any of it is placed: each name is evidence of what the others mean."""
        named = sorted((place for place in places if place.term), key=lambda place: (not place.group, place[:-1]))
        self._places = [place for place in named if code_key(place.module)]
        self._modules.expect(self._places)
        self._tutors.expect((name, self.module(place)) for place in self._places for name in place.tutors)
        taught = [
            (place.term, self.module(place), place.group, {*map(self.tutor, place.tutors)}) for place in self._places
        ]
        self._terms.expect({place.term for place in named}, taught)

    def term(self, name: str) -> m.Term:
        return self._terms.find(name)

    def tutor(self, name: str) -> m.Tutor:
        return self._tutors.find(name)

    def module(self, place: Place) -> m.Module:
        module = self._modules.find(place)
        if place.programme and module._state.adding:
            if code_key(place.programme) not in self._programmes:
                programme = m.Programme(code=place.programme[:LONGEST_CODE], name=place.programme)
                self._programmes[code_key(place.programme)] = self._add(programme)
            self._links.add((module.pk, self._programmes[code_key(place.programme)].pk))
        return module

    @cached_property
    def _listed(self) -> dict[tuple[UUID, UUID], Listed]:
        listed: dict[tuple[UUID, UUID], Listed] = defaultdict(dict)
        for place in self._places:
            if place.group:
                tutors = listed[self.module(place).pk, self.term(place.term).pk].setdefault(place.group, set())
                tutors.update(self.tutor(name).pk for name in place.tutors)
        return listed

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
            code = self._code(offering, place.group)
            group = next((group for group in classes if code_key(group.code) == code_key(code)), None)
        else:
            code, group = "", self._by_tutors(offering, {tutor.pk for tutor in tutors})
        if group is None:
            taken = {group.code for group in classes}
            code = code or next(str(n) for n in count(1) if str(n) not in taken)
            group = self._add(m.Class(offering=offering, code=code))
            classes.append(group)
            self._fresh.add(group.pk)
        if place.group:
            self._classes.placed(place.group, group)
        if group.enrolment is None and place.enrolment:
            group.enrolment = place.enrolment
            self._enrolled += [] if group.pk in self._fresh else [group]
        for tutor in (*tutors, *rated):
            if tutor.pk not in self.staff[group.pk]:
                # A name in a file opens no class that the catalogue already holds, until the unit confirms it.
                status = m.Teaching.Status.CONFIRMED if group.pk in self._fresh else m.Teaching.Status.PROPOSED
                self._add(
                    m.Teaching(class_group=group, tutor=tutor, status=status, from_file=group.pk not in self._fresh)
                )
                self.staff[group.pk].add(tutor.pk)
        return group

    def _code(self, offering: m.Offering, said: str) -> str:
        codes = self._met.setdefault(("codes", offering.pk), {})
        if said not in codes:
            listed = self._listed[offering.module_id, offering.term_id]
            listed = listed if said in listed else {said: set()}
            codes |= self._classes.codes(
                offering, listed, {one: self.staff[one.pk] for one in self.classes[offering.pk]}
            )
        return codes[said]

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

    @property
    def unknown(self) -> list[Unknown]:
        """The questions that are open. Nothing may be saved while there is one."""
        return [one for one in self._questions() if not one.answer]

    @property
    def matched(self) -> list[Unknown]:
        """Those that are answered, now or for an earlier file."""
        return [one for one in self._questions() if one.answer]

    def _questions(self) -> list[Unknown]:
        return [*self._terms.questions, *self._modules.questions, *self._tutors.questions, *self._classes.questions]

    def created(self, model: type[TenantModel]) -> list[Any]:
        return [row for row in self.new if isinstance(row, model)]

    def additions(self, model: type[TenantModel]) -> list[Any]:
        """What would be created, less whatever may yet turn out to be in the catalogue."""
        return [row for row in self.created(model) if not self._in_doubt(row)]

    def _in_doubt(self, row: Any) -> bool:
        keys = {row.pk}
        if isinstance(row, m.Class):
            keys |= {row.offering.module_id, row.offering.term_id, *self.staff[row.pk]}
        return not self.answers.in_doubt.isdisjoint(keys)

    def save(self) -> None:
        for model in (m.AcademicYear, m.Term, m.Programme, m.Module, m.Offering, m.Tutor, m.Class, m.Teaching):
            model.objects.bulk_create(self.created(model))
        link = m.Module.programmes.through
        link.objects.bulk_create(link(module_id=module, programme_id=programme) for module, programme in self._links)
        m.Class.objects.bulk_update(self._enrolled, ["enrolment"], batch_size=500)

    def remember(self) -> None:
        """Keep the answers for later files. This comes after `save`, since an answer may name something new."""
        self.answers.save()
        self._tutors.save()
