"""Rule sets, their rules, the codebook, and the page on which a sentence is tried."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.html import format_html_join
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from apps.accounts.access import Access
from apps.accounts.admin import Lines, TenantAdmin
from apps.accounts.errors import Refusal
from apps.accounts.open_tabs import SHOWN, merged
from apps.jobs.models import Job
from apps.surveys.admin.base import CatalogueAdmin
from apps.surveys.admin.sheets.resource import Sheet, column
from apps.surveys.admin.sheets.widgets import One
from apps.surveys.models import Question

from . import aspect_names, library
from .analysis import trial
from .engine.aspects import codebook
from .engine.records import PURPOSES, EngineError
from .engine.text import lines
from .engine.words.pipelines import installed_models
from .models import CodebookEntry, Rule, RuleSet
from .review.captions import SENTIMENTS

PARTS_OF_SPEECH = {
    "NOUN": _("noun"),
    "PROPN": _("proper noun"),
    "VERB": _("verb"),
    "ADJ": _("adjective"),
    "ADV": _("adverb"),
    "ADP": _("preposition"),
    "AUX": _("auxiliary verb"),
    "CCONJ": _("conjunction"),
    "SCONJ": _("subordinating conjunction"),
    "DET": _("article or determiner"),
    "INTJ": _("interjection"),
    "NUM": _("numeral"),
    "PART": _("particle"),
    "PRON": _("pronoun"),
    "SYM": _("symbol"),
    "X": _("other"),
}
DROPPED = {
    "masking_failed": _("Masking failed"),
    "no_words": _("It has no words"),
    "non_answer": _("It is on the list of non-answers"),
    "language": _("Its language is not kept"),
    "least_words": _("It has too few words"),
    "least_characters": _("It has too few characters"),
    "says_nothing": _("It reads as a non-answer"),
}
MASKED_AS = {"tutor": _("a tutor’s name"), "name": _("a name"), "contact": _("contact details")}
LONGEST_RULE = 200


class TrialForm(forms.Form):
    text = forms.CharField(label=_("Sentence"), max_length=2000, widget=forms.Textarea({"rows": 3, "cols": 80}))
    purpose = forms.ChoiceField(label=_("In answer to"), choices=Question.Purpose.choices, initial="general")


def try_sentence(pages: TenantAdmin, request: Any, pk: UUID | None = None) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, kind=trial.TRY, arguments__user=str(request.user.pk)) if pk else None
    form = TrialForm(request.POST if request.method == "POST" else None, initial=job.arguments if job else None)
    if form.is_valid():
        return redirect("admin:tried_sentence", trial.request(request.user, **form.cleaned_data).pk)
    steps = [_in_words(step) for step in job.result or ()] if job else []
    return pages.page(request, "nlp/admin/try_sentence.html", str(_("Try a sentence")), form=form, job=job, steps=steps)


def _in_words(step: dict[str, Any]) -> dict[str, Any]:
    rule, _colon, detail = step["dropped"].partition(":")
    made = (point for key, point in library.current().items() if key in step["points"] and not point.hidden)
    return step | {
        "words": [word | {"pos": PARTS_OF_SPEECH.get(word["pos"], word["pos"])} for word in step["words"]],
        "findings": [one | {"kind": MASKED_AS[one["kind"]]} for one in step["findings"]],
        "dropped": f"{DROPPED.get(rule, rule)} ({detail})" if detail else DROPPED.get(rule, rule),
        "points": [point.label(get_language()) for point in made],
        "sentiment": SENTIMENTS[step["sentiment"]],
    }


class RuleSetForm(forms.ModelForm):
    keep_pos = forms.MultipleChoiceField(
        label=_("Parts of speech to keep"),
        choices=list(PARTS_OF_SPEECH.items()),
        widget=forms.CheckboxSelectMultiple({"class": "columns"}),
        help_text=_("Keywords, themes and topics are built from these words. Quotations keep every word."),
    )
    model = forms.ChoiceField(label=_("Word tagger"), required=False, help_text=_("The operator can install others."))
    stop_words = Lines(
        label=_("Stop words"),
        required=False,
        widget=forms.Textarea({"rows": 14}),
        help_text=_("Words to leave out of keywords, themes and topics, one on each line. Any form of a word will do."),
    )
    shown_stop_words = Lines(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        names = sorted({*installed_models(), self.instance.model} - {""})
        self.fields["model"].choices = [("", _("Built in")), *((name, name) for name in names)]  # type: ignore[attr-defined]
        stored = set(_stop_words(self.instance).values_list("text", flat=True))
        self.initial["stop_words"] = self.initial["shown_stop_words"] = "\n".join(sorted(stored))
        if "shown_stop_words" in self.data:
            self._merge(stored)

    def _merge(self, stored: set[str]) -> None:
        """Add and remove only the words that this person did, so that two people's lists never clash."""
        typed, showed = (lines(self.data.get(name, "")) for name in ("stop_words", "shown_stop_words"))
        data = self.data.copy()  # type: ignore[attr-defined]
        data["stop_words"] = "\n".join(sorted(merged(typed=typed, showed=showed, stored=stored)))
        data["shown_stop_words"] = self.initial["shown_stop_words"]
        data[SHOWN] = ",".join(one for one in data.get(SHOWN, "").split(",") if not one.startswith("stop_words="))
        self.data = data

    def clean_keep_pos(self) -> list[str]:
        # The same set in another order would mark every analysis as stale.
        chosen = self.cleaned_data["keep_pos"]
        return self.instance.keep_pos if set(chosen) == set(self.instance.keep_pos) else chosen

    def clean_stop_words(self) -> set[str]:
        words = set(lines(self.cleaned_data["stop_words"]))
        if any(len(word) > LONGEST_RULE for word in words):
            raise forms.ValidationError(_("Put each word on a line of its own."))
        return words


def _stop_words(rule_set: RuleSet) -> Any:
    return rule_set.rules.filter(kind=Rule.Kind.STOP_WORD)


class RuleSetAdmin(CatalogueAdmin):
    about = _("How comments in each language are cleaned, with their stop words.")
    affects_analysis = True
    never = ("add", "delete")
    form = RuleSetForm
    fields = ("stop_words", "shown_stop_words", "keep_pos", "least_words", "least_characters", "model", "other_rules")
    readonly_fields = ("other_rules",)
    list_display = ("__str__", "version")

    def get_urls(self) -> list[Any]:
        view = self.admin_site.admin_view(partial(try_sentence, self))
        return [
            path("try/", view, name="try_sentence"),
            path("try/<uuid:pk>/", view, name="tried_sentence"),
            *super().get_urls(),
        ]

    @admin.display(description=_("Other rules"))
    def other_rules(self, rule_set: RuleSet) -> str:
        url = reverse("admin:nlp_rule_changelist")
        kinds = ((url, rule_set.pk, kind.value, kind.label) for kind in Rule.Kind if kind != Rule.Kind.STOP_WORD)
        return format_html_join("", '<p><a href="{}?rule_set__id__exact={}&amp;kind__exact={}">{}</a></p>', kinds)

    def save_model(self, request: Any, obj: RuleSet, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        wanted, present = form.cleaned_data["stop_words"], set(_stop_words(obj).values_list("text", flat=True))
        _stop_words(obj).filter(text__in=present - wanted).delete()
        Rule.objects.bulk_create(Rule(rule_set=obj, kind=Rule.Kind.STOP_WORD, text=word) for word in wanted - present)


class Rules(Sheet):
    required = ("language", "kind", "text")
    language = column("rule_set", One(RuleSet, "language"))

    class Meta:
        model = Rule
        fields = import_id_fields = ("language", "kind", "text", "value")


class RuleAdmin(CatalogueAdmin):
    about = _("Stop words, replacements, words never to mask, lemma corrections and non-answers.")
    sheet = Rules
    affects_analysis = True
    list_display = ("text", "kind", "value", "rule_set")
    list_filter = ("rule_set", "kind")
    list_select_related = ("rule_set",)
    search_fields = ("text", "value")
    ordering = ("rule_set__language", "kind", "text")

    def check_change(self, access: Access, row: Rule, stored: Rule | None) -> None:
        allowed = {Rule.Kind.POS: list(PARTS_OF_SPEECH), Rule.Kind.NON_ANSWER: ["", *PURPOSES]}.get(Rule.Kind(row.kind))
        if allowed and row.value not in allowed:
            message = gettext("For this kind of rule, the value is one of: %(values)s.")
            raise Refusal(message % {"values": ", ".join(value or gettext("(empty)") for value in allowed)})
        if row.kind == Rule.Kind.LEMMA and not row.value:
            raise Refusal(gettext("Give the right lemma as the value."))
        if row.value and row.kind in (Rule.Kind.STOP_WORD, Rule.Kind.NEVER_MASK, Rule.Kind.EXCLUDE_LEMMA):
            raise Refusal(gettext("This kind of rule takes no value. Leave it empty."))


class Aspects(Sheet):
    required = ("name",)

    class Meta:
        model = CodebookEntry
        fields = ("name", "description", "seeds", "examples", "about_staff")
        import_id_fields = ("name",)


class CodebookAdmin(CatalogueAdmin):
    about = _("The codebook: the matters that comments are sorted into, each with seed words and examples.")
    sheet = Aspects
    affects_analysis = True
    list_display = ("name", "description", "about_staff")
    search_fields = ("name", "description", "seeds")

    @contextmanager
    def guarded(self, access: Access) -> Iterator[None]:
        with super().guarded(access), aspect_names.followed():
            yield

    def check_change(self, access: Access, row: CodebookEntry, stored: CodebookEntry | None) -> None:
        entries = [*CodebookEntry.objects.exclude(pk=row.pk), row]
        data = [
            {"name": x.name, "description": x.description, "seeds": [*lines(x.seeds)], "examples": [*lines(x.examples)]}
            for x in entries
        ]
        try:
            codebook.parse(data)
        except EngineError as error:
            raise Refusal(str(error)) from None
