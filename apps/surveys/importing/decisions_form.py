"""The form of the dry run."""

from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext, pgettext_lazy

from ..responses.matching.answers import NEW
from . import fields

KINDS = {"term": pgettext_lazy("semester", "Term"), "module": _("Module"), "tutor": _("Tutor"), "class": _("Class")}
LISTS = {"term": "known-term", "module": "known-module", "tutor": "known-tutors"}
# Of the open questions, and of the answered ones. Further open ones come up once these are answered.
SHOWN = 400


class Row(NamedTuple):
    kind: Any
    choice: forms.BoundField
    other: forms.BoundField
    note: str


class DecisionsForm(forms.Form):
    """What the names that the catalogue lacks mean, and what to do where a class has other rows."""

    def __init__(self, data: Any, *, outcome: dict[str, Any], overlap: str, replacing: bool) -> None:
        super().__init__(data, label_suffix="")
        unknown, matched = outcome["unknown"], outcome.get("matched", [])[:SHOWN]
        if len(unknown) > SHOWN:
            unknown = sorted(unknown, key=lambda one: not one.get("duplicate"))
        # A university's first year brings thousands of names, and these can double nothing.
        unknown, self.unlisted = unknown[:SHOWN], [one for one in unknown[SHOWN:] if not one.get("duplicate")]
        if n := len(self.unlisted):
            label = ngettext(
                "Also add %(n)s further name as new. It is like none in the catalogue.",
                "Also add %(n)s further names as new. They are like none in the catalogue.",
                n,
            )
            self.fields["add_unlisted"] = fields.tick(label % {"n": n})
        self.asked = [*unknown, *matched]
        rows = [self._row(number, one) for number, one in enumerate(self.asked)]
        self.rows, self.matched = rows[: len(unknown)], rows[len(unknown) :]
        self.has_duplicates = any(one.get("duplicate") for one in unknown)
        self.has_likely = any(one.get("likely") for one in unknown)
        if outcome["overlaps"] or overlap != "ask":
            modes = {
                "add": _("Add: rows that match stored ones are the same students’, and only the others are new"),
                "append": _("Append every row: they are from other students, even where the answers are the same"),
                "replace": _("Replace: delete what this file lacks, even if other imports hold it")
                if replacing
                else _("Replace: keep only what this file holds for these classes"),
            }
            self.fields["overlap"] = forms.ChoiceField(
                choices=modes, required=False, initial=overlap, widget=forms.RadioSelect
            )

    def _row(self, number: int, one: dict[str, Any]) -> Row:
        likely, answer = one.get("likely", ""), one.get("answer", "")
        choices = [*one["near"], (NEW, _("Add it as new"))]
        if one["near"] and not answer:
            marked = [(key, _("%s (likely)") % name if key == likely else name) for key, name in choices]
            choices = [("", _("Choose…")), *marked]
        field = self.fields[f"u{number}"] = fields.choice(one["name"], choices, **{"data-likely": likely})
        field.initial = answer or ("" if one["near"] else NEW)
        suggested = {"list": LISTS[one["kind"]]} if one["kind"] in LISTS else {}
        self.fields[f"o{number}"] = fields.text(_("Or another from the catalogue"), 200, **suggested)
        note = _("Remembered from an earlier file") if one.get("remembered") else "" if answer else one.get("why", "")
        return Row(KINDS[one["kind"]], self[f"u{number}"], self[f"o{number}"], str(note))

    @property
    def answers(self) -> list[tuple[dict[str, Any], str]]:
        """Each question that was answered, or answered differently, with what the mapping is to say of it."""
        answers = []
        for number, one in enumerate(self.asked):
            chosen, other = self.cleaned_data[f"u{number}"], self.cleaned_data[f"o{number}"]
            if other or chosen not in ("", one.get("answer")):
                answers.append((one, other or ("" if chosen == NEW else chosen)))
        return answers + [(one, "") for one in self.unlisted if self.cleaned_data["add_unlisted"]]

    def applied(self, choices: dict[str, Any]) -> dict[str, Any]:
        for one, meant in self.answers:
            choices["mapping"].setdefault(f"{one['kind']}_matches", {})[one["name"]] = meant
        return choices | {"overlap": self.cleaned_data.get("overlap") or choices.get("overlap", "ask")}
