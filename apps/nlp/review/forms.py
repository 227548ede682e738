from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.utils.translation import get_language, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from apps.surveys.models import Offering, Programme, Term, Tutor

from .. import library
from ..analysis import sentence_rows, states
from ..engine.points.library import LONGEST_LABEL
from ..engine.text import fold
from ..models import CodebookEntry, LibraryPoint, Referral, Rule, Sentence
from . import captions


class Share(forms.Form):
    """The part of the comments that one reviewer takes."""

    programme = forms.ModelChoiceField(
        Programme.objects.all(), label=_("Programme"), required=False, empty_label=_("All")
    )
    term = forms.ModelChoiceField(
        Term.objects.all(), label=pgettext_lazy("semester", "Term"), required=False, empty_label=_("All")
    )
    offering = forms.ModelChoiceField(Offering.objects.all(), required=False, widget=forms.HiddenInput)
    answer = forms.UUIDField(required=False, widget=forms.HiddenInput)


class Alias(forms.Form):
    tutor = forms.ModelChoiceField(Tutor.objects.all())


class LemmaRule(forms.Form):
    language = forms.ChoiceField(choices=settings.LANGUAGES)
    kind = forms.ChoiceField(
        choices=[(kind, kind) for kind in (Rule.Kind.EXCLUDE_LEMMA, Rule.Kind.LEMMA, Rule.Kind.POS)]
    )
    text = forms.CharField(max_length=200)
    lemma = forms.CharField(max_length=200, required=False)
    pos = forms.ChoiceField(choices=list(captions.PARTS_OF_SPEECH.items()), required=False)


class Seeds(forms.Form):
    aspect = forms.ModelChoiceField(CodebookEntry.objects.all())
    word = forms.CharField(max_length=60)


class NewPoint(forms.Form):
    label = forms.CharField(max_length=LONGEST_LABEL)
    stance = forms.ChoiceField(choices=LibraryPoint.Stance.choices)
    about_staff = forms.BooleanField(required=False)


class Refer(forms.ModelForm):
    withhold = forms.BooleanField(required=False)

    class Meta:
        model = Referral
        fields = ("office", "note")


class Outcome(forms.ModelForm):
    seen = forms.CharField(required=False)

    class Meta:
        model = Referral
        fields = ("outcome",)


class Ticked(forms.Form):
    sentence = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def clean_sentence(self) -> list[UUID]:
        return [forms.UUIDField().clean(key) for key in self.cleaned_data["sentence"] or ()]


class Labels(forms.Form):
    sentiment = forms.ChoiceField(label=_("Tone"), choices=captions.SENTIMENTS)
    suggestion = forms.BooleanField(label=_("Suggestion"), required=False)
    non_answer = forms.BooleanField(label=_("Non-answer"), required=False)
    about_staff = forms.BooleanField(label=_("About teaching staff"), required=False)
    aspects = forms.MultipleChoiceField(label=_("Aspects"), required=False, widget=forms.CheckboxSelectMultiple)
    points = forms.MultipleChoiceField(label=_("Points made"), required=False, widget=forms.CheckboxSelectMultiple)
    another = forms.ChoiceField(label=_("Another point that it makes"), required=False)

    def __init__(self, data: Any, sentence: Sentence) -> None:
        initial = {name: getattr(sentence, name) for name in ("sentiment", "suggestion", "about_staff", "aspects")}
        known = library.current()
        initial["points"] = [point for point, *_rest in sentence.points if point in known]
        super().__init__(data, initial=initial | {"non_answer": sentence.dropped.startswith(states.NON_ANSWERS)})
        names = CodebookEntry.objects.values_list("name", flat=True)
        self.fields["aspects"].choices = [(name, name) for name in names]  # type: ignore[attr-defined]
        labels = {point.id: point.label(get_language()) for point in known.values()}
        offered = sorted((point for point in known.values() if not point.hidden), key=lambda one: fold(labels[one.id]))
        sides = [
            (caption, [(point.id, labels[point.id]) for point in offered if point.stance == stance])
            for stance, caption in LibraryPoint.Stance.choices
        ]
        self.fields["points"].choices = [(point, labels[point]) for point in initial["points"]]  # type: ignore[attr-defined]
        self.fields["another"].choices = [("", "—"), *sides]  # type: ignore[attr-defined]
        # A correction lists all the points that a sentence makes, so it must start from those that Gnomi finds.
        if sentence_rows.by_earlier_models(sentence):
            del self.fields["points"], self.fields["another"]

    def corrected(self) -> dict[str, object]:
        """The labels that were changed."""
        changed = {name: self.cleaned_data[name] for name in self.changed_data}
        if another := changed.pop("another", ""):
            changed["points"] = list(dict.fromkeys([*self.cleaned_data["points"], another]))
        return changed
