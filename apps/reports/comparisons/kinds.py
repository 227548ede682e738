"""Each kind of comparison as one document, which its page, PDF, spreadsheet and endpoint all render."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from uuid import UUID

from django import forms
from django.http import Http404, QueryDict
from django.utils.translation import gettext_lazy as _

from apps.accounts.access import Access
from apps.nlp.engine.summaries.shared_points import MOST_OF_A_STANCE
from apps.nlp.models import CodebookEntry

from ..documents.material import Document
from . import (
    action_effects,
    aspects,
    attention,
    choice_tables,
    choices,
    history,
    measures,
    module_tables,
    participation,
    points,
    quoted,
    scopes,
    series,
)
from .comments import POINT, TONES, Comments, Voiced
from .measures import Measure, Ratings
from .results import Results

# So many points sum up a list of sentences.
SUMMING_UP = 8


class Query(forms.Form):
    of = forms.UUIDField(required=False)
    period = forms.UUIDField(required=False)
    against = forms.UUIDField(required=False)
    measure = forms.CharField(required=False, max_length=200)
    aspect = forms.CharField(required=False, max_length=100)
    point = forms.CharField(required=False, max_length=60)
    q = forms.CharField(required=False, max_length=200)
    tone = forms.ChoiceField(required=False, choices=list(TONES.items()))
    order = forms.ChoiceField(required=False, choices=[("code", "code"), ("change", "change")])
    every = forms.BooleanField(required=False)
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
    def choices(self) -> list[choices.Asked]:
        return choices.asked_in(self.results)

    @cached_property
    def aspect_names(self) -> list[str]:
        return list(CodebookEntry.objects.values_list("name", flat=True))

    @cached_property
    def said(self) -> Comments:
        results = self.results
        return Comments(results, [results.period] if self.kind == "sentences" else results.calendar.columns)

    def shown_point(self, point: str) -> bool:
        known = self.said.library
        return point in known and not known[point].hidden

    @cached_property
    def measure(self) -> Measure | None:
        tone, _colon, subject = self.asked["measure"].partition(":")
        rated = self.ratings.find(self.asked["measure"])
        if not self.results.surveys:
            return rated
        if (tone in TONES and subject in self.aspect_names) or (tone == POINT and self.shown_point(subject)):
            return Voiced(self.said, tone, subject)
        if tone == choices.PREFIX or rated is None:
            options = {option.key: option for asked in self.choices for option in asked.options}
            if found := options.get(self.asked["measure"], rated or next(iter(options.values()), None)):
                return found
        if rated is None and self.aspect_names:
            return Voiced(self.said, "criticised", self.aspect_names[0])
        return rated

    def measured(self, build: Callable[[Measure], Document]) -> Document:
        if self.measure is None:
            return {}
        alike = not isinstance(self.measure, Voiced) or not self.said.outdated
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
            "released_only": not results.for_unit,
            "leaves_out_own": results.leaves_out_own,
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


def _points(asked: Comparison) -> Document:
    results, said = asked.results, asked.said
    examples = quoted.Examples(said)
    return {
        **points.base(said),
        "sides": points.sides(results, said, examples, None if asked.asked["every"] else MOST_OF_A_STANCE),
        "why": points.why(results, said, examples),
    }


def _sentences(asked: Comparison) -> Document:
    results, said, point, words = asked.results, asked.said, asked.asked["point"], asked.asked["q"]
    if point and not asked.shown_point(point):
        raise Http404
    tone, subject = (POINT, point) if point else (asked.tone, asked.asked["aspect"])
    lineages = [lineage for lineage in results.scope.lineages if lineage.module.pk in asked.modules]
    parts = results.parts(scopes.keys_of(lineages), results.period) if asked.modules else said.chosen
    behind = [] if point or words or asked.modules else quoted.points_behind(said, tone, subject)
    summary = [points.heading(said, one) for one in (said.points if behind else ()) if one in behind][:SUMMING_UP]
    named = points.heading(said, point) if point else None
    return {
        "point": named,
        "aspect": "" if point else subject,
        "tone": tone,
        "label": named["label"] if named else TONES[tone],
        "q": words,
        "modules": [lineage.heading() for lineage in lineages],
        "analysed_alike": not said.outdated,
        "estimate": Voiced(said, tone, subject).estimate(parts) if subject else None,
        "summary": [one | {"estimate": Voiced(said, POINT, one["point"]).estimate(parts)} for one in summary],
        "sentences": quoted.search(said, said.cells(parts, with_points=False), tone, subject, words),
    }


def _choices(asked: Comparison) -> Document:
    return {"choices": choice_tables.listed(asked.results, asked.choices)}


def _history(asked: Comparison) -> Document:
    return history.document(asked.results, asked.ratings, asked.said) | _choices(asked)


def _pack(asked: Comparison) -> Document:
    results, ratings = asked.results, asked.ratings
    scope, leading = results.scope, ratings.totals or ratings.leading
    return {
        "years": participation.by_period(results, results.calendar.columns),
        "totals": [series.row(results, scope.lineages, measure) for measure in leading],
        "questions": [series.row(results, scope.lineages, measure) for measure in ratings.questions],
        **_choices(asked),
        "attention": _attention(asked) | {"actions": []},
        "heat_maps": [{"measure": measures.heading(m), **module_tables.heat_map(results, m)} for m in leading],
        "aspects": aspects.document(results, asked.said, ["criticised", "praised"]),
        "actions": action_effects.listed(results, ratings),
    }


@dataclass(frozen=True)
class Kind:
    route: str
    title: Any
    build: Callable[[Comparison], Document]


KINDS = {
    "attention": Kind("programme", _("At a glance"), _attention),
    "history": Kind("module_history", _("History"), _history),
    "heat_map": Kind("heat_map", _("Heat map"), _heat_map),
    "side_by_side": Kind("side_by_side", _("Side by side"), _side_by_side),
    "choices": Kind("choice_trends", _("Choices"), _choices),
    "points": Kind("point_trends", _("What students said"), _points),
    "aspects": Kind("aspect_trends", _("Subjects"), lambda c: aspects.document(c.results, c.said, [*TONES])),
    "sentences": Kind("aspect_sentences", _("Sentences"), _sentences),
    "classes": Kind("class_table", _("Classes"), _classes),
    "actions": Kind("actions", _("Actions"), lambda c: {"actions": action_effects.listed(c.results, c.ratings)}),
    "pack": Kind("programme_pack", _("Multi-year pack"), _pack),
}
