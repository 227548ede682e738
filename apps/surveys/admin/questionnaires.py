"""Questionnaires, their questions, and the surveys that use them."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib import admin
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.accounts.access import Access
from apps.accounts.models import Role

from ..catalogue import edits
from ..models import Question, Questionnaire, Survey
from .base import CatalogueAdmin
from .sheets.lists import Questions


class QuestionnaireAdmin(CatalogueAdmin):
    about = _("Importing responses creates their questionnaire. Add one here only to prepare it beforehand.")
    search_fields = ("name",)

    def get_readonly_fields(self, request: Any, obj: Any = None) -> tuple[str, ...]:
        return ("question_list",) if obj else ()

    @admin.display(description=_("questions"))
    def question_list(self, questionnaire: Questionnaire) -> str:
        links = (
            (reverse("admin:surveys_question_change", args=[one.pk]), one.number, one.text)
            for one in questionnaire.questions.all()
        )
        return format_html(
            '{}<p><a class="addlink" href="{}?questionnaire={}">{}</a></p>',
            format_html_join("", '<p><a href="{}">{}. {}</a></p>', links),
            reverse("admin:surveys_question_add"),
            questionnaire.pk,
            gettext("Add a question"),
        )


class LineList(forms.CharField):
    widget = forms.Textarea({"rows": 5})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return (initial or []) != [line.strip() for line in (data or "").splitlines() if line.strip()]


class QuestionForm(forms.ModelForm):
    labels = LineList(label=_("Labels of the points"), required=False, help_text=_("One on each line, lowest first."))

    class Meta:
        widgets = {"text": forms.Textarea({"rows": 2, "class": "vLargeTextField"})}
        help_texts = {
            "about_tutor": _("Answers about the tutor are kept from the module’s other tutors."),
            "placed": _(
                "A summary for several tutors shows a rating only if this is ticked and its dimension is not Tutor."
            ),
            "first": _("As students saw it: 0 for a scale from 0 to 10."),
            "direction": _("A rating with no good end, such as difficulty, enters no total."),
        }


class QuestionAdmin(CatalogueAdmin):
    about = _("Each question’s scale, dimension and purpose.")
    sheet = Questions
    affects_analysis = True
    form = QuestionForm
    fieldsets = (
        (None, {"fields": ("questionnaire", "number", "code", "text", "kind", "about_tutor", "same_as")}),
        (_("For a rating"), {"fields": ("points", "first", "labels", "direction", "dimension", "placed", "overall")}),
        (_("For an open question"), {"fields": ("purpose",)}),
    )
    list_display = ("wording", "questionnaire", "kind", "points", "dimension", "placed", "about_tutor", "overall")
    list_filter = ("questionnaire", "kind", "dimension", "placed")
    list_select_related = ("questionnaire",)
    search_fields = ("text", "code")
    ordering = ("questionnaire__name", "number")

    @admin.display(description=_("question"), ordering="number")
    def wording(self, question: Question) -> str:
        return f"{question.number}. {Truncator(question.text).chars(100)}"

    def formfield_for_foreignkey(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        if db_field.name != "same_as":
            return super().formfield_for_foreignkey(db_field, request, **kwargs)
        questions = Question.objects.select_related("questionnaire").order_by(*self.ordering)
        field: Any = super().formfield_for_foreignkey(db_field, request, queryset=questions, **kwargs)
        field.label_from_instance = lambda question: f"{question.questionnaire}: {self.wording(question)}"
        return field

    def frozen(self, access: Access, stored: Question) -> Mapping[str, str]:
        reason = gettext("This cannot change, since the questionnaire has responses.")
        return dict.fromkeys(("questionnaire", "number", "kind", "first") if edits.answered(stored) else (), reason)

    def kept(self, access: Access, stored: Question) -> str:
        return gettext("Evaluation results depend on it.") if edits.answered(stored) else ""

    def check_change(self, access: Access, row: Question, stored: Question | None) -> None:
        if stored and row.dimension != stored.dimension:
            row.placed = access.has(Role.UNIT) or not edits.answered(stored)
        edits.check_question(access, row, stored)


class SurveyAdmin(CatalogueAdmin):
    about = _("A questionnaire put to an audience in a term.")
    list_display = ("questionnaire", "term", "audience")
    list_filter = ("term", "audience")
    list_select_related = ("questionnaire", "term")
    ordering = ("-term__year__starts", "questionnaire__name")

    def frozen(self, access: Access, stored: Survey) -> Mapping[str, str]:
        reason = gettext("This survey has responses, so it cannot be changed.")
        return dict.fromkeys(self.list_display if stored.responses.exists() else (), reason)
