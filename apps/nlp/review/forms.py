from collections.abc import Collection
from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.utils.translation import get_language, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from apps.accounts.open_tabs import SHOWN, Clash, digest, edited, merged
from apps.surveys.models import Offering, Programme, Term, Tutor

from .. import aspect_names, library
from ..analysis import sentence_rows, states
from ..engine.points.library import LONGEST_LABEL
from ..engine.text import fold
from ..models import LibraryPoint, Referral, Rule, Sentence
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

    @property
    def chosen_offering(self) -> Offering | None:
        return self.cleaned_data["offering"] if self.is_valid() else None


class Pressed(forms.Form):
    """What a card showed, and whether the press is for the others with the same word too."""

    shown = forms.CharField(required=False)
    shown_others = forms.CharField(required=False)
    repeats = forms.BooleanField(required=False)

    def clean_shown_others(self) -> set[UUID]:
        return {forms.UUIDField().clean(key) for key in self.cleaned_data["shown_others"].split()}


class Alias(forms.Form):
    tutor = forms.ModelChoiceField(Tutor.objects.all())


class LemmaRule(forms.Form):
    language = forms.ChoiceField(choices=settings.LANGUAGES)
    kind = forms.ChoiceField(
        choices=[(kind, kind) for kind in (Rule.Kind.EXCLUDE_LEMMA, Rule.Kind.LEMMA, Rule.Kind.POS)]
    )
    text = forms.CharField(max_length=200)
    tag = forms.CharField(max_length=10, required=False)
    lemma = forms.CharField(max_length=200, required=False)
    pos = forms.ChoiceField(choices=list(captions.PARTS_OF_SPEECH.items()), required=False)


class Seeds(forms.Form):
    aspect = forms.UUIDField()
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
    class Meta:
        model = Referral
        fields = ("outcome",)


class Ticked(forms.Form):
    sentence = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def clean_sentence(self) -> list[UUID]:
        return [forms.UUIDField().clean(key) for key in self.cleaned_data["sentence"] or ()]


class Boxes(forms.MultipleChoiceField):
    """A box may be ticked that has gone since the page was loaded, and that is no reason to refuse the rest."""

    widget = forms.CheckboxSelectMultiple

    def valid_value(self, value: str) -> bool:
        return True


class Labels(forms.Form):
    sentiment = forms.ChoiceField(
        label=_("Tone"), choices=captions.SENTIMENTS, widget=forms.Select({"autofocus": True})
    )
    suggestion = forms.BooleanField(label=_("Suggestion"), required=False)
    non_answer = forms.BooleanField(label=_("Non-answer"), required=False)
    about_staff = forms.BooleanField(label=_("About teaching staff"), required=False)
    aspects = Boxes(label=_("Aspects"), required=False)
    points = Boxes(label=_("Points made"), required=False)
    another = forms.ChoiceField(label=_("Another point that it makes"), required=False)
    # The labels that the page showed. Only what the person changed of those is saved.
    shown = forms.JSONField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, sentence: Sentence) -> None:
        initial = {name: getattr(sentence, name) for name in ("sentiment", "suggestion", "about_staff")}
        known = library.current()
        self._aspects = {key.hex: name for key, name in aspect_names.current().items()}
        keys = {name: key for key, name in self._aspects.items()}
        initial["aspects"] = [keys[name] for name in sentence.aspects if name in keys]
        initial["points"] = [point for point, *_rest in sentence.points if point in known]
        initial["non_answer"] = sentence.dropped.startswith(states.NON_ANSWERS)
        super().__init__(data, initial=initial | {"shown": initial})
        self.fields["aspects"].choices = sorted(self._aspects.items(), key=lambda one: fold(one[1]))  # type: ignore[attr-defined]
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

    def clean_shown(self) -> dict[str, Any]:
        shown = self.cleaned_data["shown"] if isinstance(self.cleaned_data["shown"], dict) else {}
        return {name: shown[name] if type(shown.get(name)) is type(now) else now for name, now in self.initial.items()}

    def corrected(self) -> tuple[dict[str, object], Clash | None]:
        """The labels to write, and the clash if a colleague gave it another tone too."""
        typed, shown, now, clash = self.cleaned_data, self.cleaned_data["shown"], self.initial, None
        flags = ("suggestion", "non_answer", "about_staff")
        changed = {name: typed[name] for name in flags if typed[name] not in (shown[name], now[name])}
        try:
            tone, showed = typed["sentiment"], {f"{SHOWN}:tone": digest(shown["sentiment"])}
            if edited(showed, "tone", typed=tone, stored=now["sentiment"], what=str(_("the tone"))):
                changed["sentiment"] = tone
        except Clash as found:
            clash = found
        if (aspects := self._merged("aspects", self._aspects)) is not None:
            changed["aspects"] = [self._aspects[key] for key in aspects]
        if "points" in self.fields and (points := self._merged("points", (), typed["another"])) is not None:
            changed["points"] = points
        return changed, clash

    def _merged(self, name: str, offered: Collection[str], another: str = "") -> list[str] | None:
        """The stored list, less what the person unticked and with what they added. None if that is the same."""
        typed, shown, now = self.cleaned_data[name], self.cleaned_data["shown"][name], self.initial[name]
        chosen = [one for one in merged(typed=typed, showed=shown, stored=now) if one in offered or one in now]
        chosen += [another] if another and another not in chosen else []
        return None if set(chosen) == set(now) else chosen
