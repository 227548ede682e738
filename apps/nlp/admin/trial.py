"""The page on which a sentence is tried."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from apps.accounts.admin.base import TenantAdmin
from apps.jobs.models import Job
from apps.surveys.models import Question

from .. import trial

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
SENTIMENTS = {"positive": _("Positive"), "neutral": _("Neutral"), "negative": _("Negative")}
MASKED_AS = {"tutor": _("a tutor’s name"), "name": _("a name"), "contact": _("contact details")}


class TrialForm(forms.Form):
    text = forms.CharField(label=_("Sentence"), max_length=2000, widget=forms.Textarea({"rows": 3, "cols": 80}))
    purpose = forms.ChoiceField(label=_("In answer to"), choices=Question.Purpose.choices, initial="general")


def try_sentence(pages: TenantAdmin, request: Any, pk: UUID | None = None) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, kind=trial.TRY, arguments__user=str(request.user.pk)) if pk else None
    form = TrialForm(request.POST if request.method == "POST" else None, initial=job.arguments if job else None)
    if form.is_valid():
        return redirect("admin:tried_sentence", trial.request(request.user, **form.cleaned_data).pk)
    steps = [_in_words(step) for step in job.result or ()] if job else []
    return pages.page(request, "admin/try_sentence.html", str(_("Try a sentence")), form=form, job=job, steps=steps)


def _in_words(step: dict[str, Any]) -> dict[str, Any]:
    rule, _colon, detail = step["dropped"].partition(":")
    return step | {
        "words": [word | {"pos": PARTS_OF_SPEECH.get(word["pos"], word["pos"])} for word in step["words"]],
        "findings": [one | {"kind": MASKED_AS[one["kind"]]} for one in step["findings"]],
        "dropped": f"{DROPPED.get(rule, rule)} ({detail})" if detail else DROPPED.get(rule, rule),
        "sentiment": SENTIMENTS[step["sentiment"]],
    }
