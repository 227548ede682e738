"""Each kind of comparison as one document, which its page, PDF, spreadsheet and endpoint all render."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from uuid import UUID

from django import forms
from django.db.models import QuerySet
from django.http import Http404, QueryDict
from django.utils.translation import gettext_lazy as _

from apps.accounts.access import Access
from apps.nlp.models import CodebookEntry
from apps.surveys.models import Cell

from ..documents.material import Document
from . import (
    action_effects,
    aspects,
    attention,
    comments,
    history,
    measures,
    module_tables,
    participation,
    scopes,
    series,
)
from .comments import TONES, Voiced
from .measures import Measure, Ratings
from .results import Results


class Query(forms.Form):
    of = forms.UUIDField(required=False)
    period = forms.UUIDField(required=False)
    against = forms.UUIDField(required=False)
    measure = forms.CharField(required=False, max_length=200)
    aspect = forms.CharField(required=False, max_length=100)
    tone = forms.ChoiceField(required=False, choices=list(TONES.items()))
    order = forms.ChoiceField(required=False, choices=[("code", "code"), ("change", "change")])
    released = forms.BooleanField(required=False)


class Comparison:
    """What a reader asked for. Whatever they may not see, or does not exist, answers 404."""

    def __init__(self, access: Access, kind: str, query: QueryDict) -> None:
        form = Query(query)
        if kind not in KINDS or not form.is_valid():
            raise Http404
        try:
            self.modules = {UUID(key) for key in query.getlist("module")}
        except ValueError as error:
            raise Http404 from error
        self.kind, self.asked = kind, form.cleaned_data
        scope = scopes.resolve(access, self.asked["of"])
        if kind == "history" and scope.kind != "module":
            raise Http404
        # The pack leaves the university, so even the unit's holds only what is released, and always whole years.
        pack = kind == "pack"
        self.results: Results = Results(
            access,
            scope,
            period=self.asked["period"],
            against=self.asked["against"],
            released_only=pack or self.asked["released"],
            whole_years=pack,
        )
        self.tone = self.asked["tone"] or "criticised"

    @cached_property
    def ratings(self) -> Ratings:
        return Ratings(self.results)

    @cached_property
    def aspect_names(self) -> list[str]:
        return list(CodebookEntry.objects.values_list("name", flat=True))

    @cached_property
    def _commented(self) -> QuerySet[Cell]:
        return comments.cells_of(self.results, self.results.calendar.columns, self.results.scope.keys)

    @cached_property
    def measure(self) -> Measure | None:
        tone, _colon, aspect = self.asked["measure"].partition(":")
        rated = self.ratings.find(self.asked["measure"])
        if not self.results.surveys:
            return rated
        if tone in TONES and aspect in self.aspect_names:
            return Voiced(comments.tally(self._commented), aspect, tone)
        if rated is None and self.aspect_names:
            return Voiced(comments.tally(self._commented), self.aspect_names[0], "criticised")
        return rated

    def measured(self, build: Callable[[Measure], Document]) -> Document:
        if self.measure is None:
            return {}
        alike = not isinstance(self.measure, Voiced) or not self.measure.said.outdated
        return {"measure": measures.heading(self.measure), "analysed_alike": alike, **build(self.measure)}

    def document(self) -> Document:
        results, scope = self.results, self.results.scope
        periods = [period for period in (results.period, results.against) if period]
        body = KINDS[self.kind].build(self) if results.period else {}
        return {
            "kind": self.kind,
            "empty": not body,
            "title": str(KINDS[self.kind].title),
            "scope": {"kind": scope.kind, "id": scope.key, "name": scope.name},
            "period": results.period,
            "against": results.against,
            "columns": results.calendar.columns,
            "coverage": participation.by_period(results, periods),
            "begun": participation.by_period(results, results.calendar.begun),
            "holds_unreleased": results.holds_unreleased,
            "made": results.access.institution.today(),
            "threshold": results.access.institution.threshold,
            **body,
        }


def _attention(asked: Comparison) -> Document:
    measure = asked.ratings.find(asked.asked["measure"])
    found = attention.document(asked.results, asked.ratings, measure)
    return found | {"measure": measures.heading(measure) if measure else None}


def _heat_map(asked: Comparison) -> Document:
    by_change = asked.asked["order"] == "change"
    return asked.measured(lambda measure: module_tables.heat_map(asked.results, measure, by_change=by_change))


def _side_by_side(asked: Comparison) -> Document:
    return asked.measured(lambda measure: module_tables.side_by_side(asked.results, measure, asked.modules))


def _classes(asked: Comparison) -> Document:
    return asked.measured(lambda measure: module_tables.classes(asked.results, measure))


def _sentences(asked: Comparison) -> Document:
    results, aspect = asked.results, asked.asked["aspect"]
    cells = comments.cells_of(results, [results.period], results.scope.keys)
    found = comments.sentences(cells, asked.tone, aspect)
    return {"aspect": aspect, "tone": asked.tone, "label": TONES[asked.tone], "sentences": found}


def _pack(asked: Comparison) -> Document:
    results, ratings = asked.results, asked.ratings
    scope, leading = results.scope, ratings.totals or ratings.leading
    return {
        "years": participation.by_period(results, results.calendar.columns),
        "totals": [series.row(results, scope.lineages, measure) for measure in leading],
        "questions": [series.row(results, scope.lineages, measure) for measure in ratings.questions],
        "attention": _attention(asked) | {"actions": []},
        "heat_maps": [{"measure": measures.heading(m), **module_tables.heat_map(results, m)} for m in leading],
        "aspects": aspects.document(results, ["criticised", "praised"]),
        "actions": action_effects.listed(results, ratings),
    }


@dataclass(frozen=True)
class Kind:
    route: str
    title: Any
    build: Callable[[Comparison], Document]


KINDS = {
    "attention": Kind("programme", _("At a glance"), _attention),
    "history": Kind("module_history", _("History"), lambda c: history.document(c.results, c.ratings)),
    "heat_map": Kind("heat_map", _("Heat map"), _heat_map),
    "side_by_side": Kind("side_by_side", _("Side by side"), _side_by_side),
    "aspects": Kind("aspect_trends", _("What students wrote about"), lambda c: aspects.document(c.results, [*TONES])),
    "sentences": Kind("aspect_sentences", _("Sentences"), _sentences),
    "classes": Kind("class_table", _("Classes"), _classes),
    "actions": Kind("actions", _("Actions"), lambda c: {"actions": action_effects.listed(c.results, c.ratings)}),
    "pack": Kind("programme_pack", _("Multi-year pack"), _pack),
}
