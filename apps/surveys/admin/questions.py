"""A questionnaire's questions."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.accounts.access import Access
from apps.accounts.admin import Lines, changed_fields
from apps.accounts.models import Role

from .. import dimensions
from ..catalogue import edits, kept_groups, questions
from ..models import Question
from .base import CatalogueAdmin
from .labels import LabelLines
from .question_guards import about_student, places, wordings
from .sheets.questions import TRANSLATED, Questions

WORDING = forms.Textarea({"rows": 2, "class": "vLargeTextField"})
LANGUAGES = dict(settings.LANGUAGES)
TRANSLATIONS = {
    name: Lines(label=LANGUAGES[language], required=False, widget=WORDING)
    if part == "text"
    else LabelLines(label=_("Labels or options"), required=False)
    for name, (language, part) in TRANSLATED.items()
}


def _dimensions() -> list[tuple[str, str]]:
    return [(one.key, str(one)) for one in dimensions.current()]


class InDimension(admin.SimpleListFilter):
    title, parameter_name = _("dimension"), "dimension"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, str]]:
        return _dimensions()

    def queryset(self, request: Any, queryset: Any) -> Any:
        return queryset.filter(dimension=self.value()) if self.value() else None


class QuestionForm(forms.ModelForm):
    labels = LabelLines(
        label=_("Labels or options"),
        required=False,
        help_text=_("One on each line. A scale’s labels go lowest first, with _ for a point that has none."),
    )
    dimension = forms.ChoiceField(
        label=_("Dimension"),
        required=False,
        help_text=_("If the dimension is about the tutor, so is the question."),
    )

    class Meta:
        widgets = {"text": WORDING}
        help_texts = {
            "kind": _("For yes or no, choose “One of several”. Only the evaluation unit can keep a group of students."),
            "about_tutor": _("Answers about the tutor are kept from the module’s other tutors."),
            "placed": _("A summary for several tutors shows it only if this is ticked and it is not about the tutor."),
            "first": _("As students saw it: 0 for a scale from 0 to 10."),
            "direction": _("A rating with no good end, such as difficulty, enters no total."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field: Any = self.fields["dimension"]
        field.choices = [("", "---------"), *_dimensions()]
        self.initial.update({name: self.instance.translation(*where) for name, where in TRANSLATED.items()})

    def clean(self) -> Any:
        for name in TRANSLATED.keys() & self.changed_data & self.cleaned_data.keys():
            self.instance.translate(*TRANSLATED[name], self.cleaned_data[name])
        return super().clean()


class QuestionAdmin(CatalogueAdmin):
    about = _("Each question’s wordings, its scale or options, its dimension and its purpose.")
    sheet = Questions
    affects_analysis = True
    form = type("QuestionForm", (QuestionForm,), dict(TRANSLATIONS))
    list_display = ("wording", "questionnaire", "kind", "points", "in_dimension", "placed", "about_tutor", "overall")
    list_filter = ("questionnaire", "kind", InDimension, "placed")
    list_select_related = ("questionnaire",)
    search_fields = ("text", "code", *(f"wordings__{language}__text" for language in LANGUAGES))
    ordering = ("questionnaire__name", "number")

    def get_queryset(self, request: Any) -> Any:
        return super().get_queryset(request) & questions.visible(request.access)

    @admin.display(description=_("question"), ordering="number")
    def wording(self, question: Question) -> str:
        return f"{question.number}. {Truncator(question.worded()[0]).chars(100)}"

    @admin.display(description=_("dimension"), ordering="dimension")
    def in_dimension(self, question: Any) -> str:
        return question.dimension_name

    def get_changelist_instance(self, request: Any) -> Any:
        listing, names = super().get_changelist_instance(request), dict(_dimensions())
        for question in listing.result_list:
            question.dimension_name = names.get(question.dimension, "")
        return listing

    @admin.display(description=_("stored answers"))
    def stored_answers(self, question: Question) -> str:
        address = reverse("admin:surveys_question_discard", args=[question.pk])
        return format_html('<a href="{}">{}</a>', address, gettext("Discard the stored answers"))

    def get_readonly_fields(self, request: Any, obj: Any = None) -> tuple[str, ...]:
        kept = obj and obj.kind == Question.Kind.GROUP
        return ("stored_answers",) if kept and kept_groups.holding(obj).exists() else ()

    def get_fieldsets(self, request: Any, obj: Any = None) -> Any:
        advice = _(
            "Readers get the wording of their own language, and the one above where that is empty. A file may come "
            "in any of them. Keep the labels in the same order, with _ for one that you leave out."
        )
        first = ("questionnaire", "number", "code", "text", "kind", "labels", "about_tutor", "same_as")
        return (
            (None, {"fields": (*first, *self.get_readonly_fields(request, obj))}),
            (_("For a rating or a choice"), {"fields": ("dimension", "placed")}),
            (_("For a rating"), {"fields": ("points", "first", "direction", "overall")}),
            (_("For an open question"), {"fields": ("purpose",)}),
            (_("In other languages"), {"fields": tuple(TRANSLATIONS), "description": advice}),
        )

    def get_form(self, request: Any, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        if obj and questions.answered(obj):
            form.base_fields["text"].help_text = gettext("Its stored answers stay with it, so keep its meaning.")
            if not request.access.has(Role.UNIT):
                field = form.base_fields["about_tutor"]
                field.help_text = f"{field.help_text} {edits.ONE_WAY}"
        return form

    def formfield_for_foreignkey(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        if db_field.name != "same_as":
            return super().formfield_for_foreignkey(db_field, request, **kwargs)
        every = questions.visible(request.access).select_related("questionnaire").order_by(*self.ordering)
        field: Any = super().formfield_for_foreignkey(db_field, request, queryset=every, **kwargs)
        field.label_from_instance = lambda question: f"{question.questionnaire}: {self.wording(question)}"
        return field

    def frozen(self, access: Access, stored: Question) -> Mapping[str, str]:
        reason = gettext("This cannot change, since the questionnaire has responses.")
        return dict.fromkeys(("questionnaire", "number", "kind", "first") if questions.answered(stored) else (), reason)

    def kept(self, access: Access, stored: Question) -> str:
        if not questions.answered(stored):
            return ""
        if stored.kind != Question.Kind.GROUP:
            return gettext("Evaluation results depend on it.")
        if access.has(Role.UNIT) and not kept_groups.holding(stored).exists():
            return ""
        return gettext("The evaluation unit can delete it, once its stored answers are discarded.")

    def check_change(self, access: Access, row: Question, stored: Question | None) -> None:
        row.about_tutor |= questions.in_teaching(row)
        if stored and row.dimension != stored.dimension:
            row.placed = access.has(Role.UNIT) or not questions.answered(stored)
        if stored is None or changed_fields(row, stored):
            questions.check(access, row, stored)
            wordings.check(row, stored)
            places.check(row, stored)
            about_student.check(access, row, stored)

    def write(self, access: Access, row: Question, stored: Question | None) -> None:
        super().write(access, row, stored)
        if stored:
            wordings.remember(row, stored)

    def save_model(self, request: Any, obj: Question, form: Any, change: bool) -> None:
        stored = Question.objects.filter(pk=obj.pk).first()
        super().save_model(request, obj, form, change)
        for warning in about_student.warnings(obj, stored):
            messages.warning(request, warning)

    @transaction.atomic
    def delete_queryset(self, request: Any, queryset: Any) -> None:
        for question in queryset:
            kept_groups.forget_columns(question)
        super().delete_queryset(request, queryset)

    def get_urls(self) -> list[Any]:
        discard = self.admin_site.admin_view(self.discard)
        return [path("<uuid:pk>/discard/", discard, name=self.route("discard")), *super().get_urls()]

    def discard(self, request: Any, pk: Any) -> HttpResponse:
        if not request.access.has(Role.UNIT):
            raise Http404
        question = get_object_or_404(Question, pk=pk, kind=Question.Kind.GROUP)
        if request.method != "POST":
            title = gettext("Discard the stored answers")
            return self.page(request, "surveys/admin/discard_group.html", title, question=question)
        kept_groups.discard(request.access, question)
        messages.success(request, gettext("The answers are gone. Delete the question too, or imports will keep it."))
        return redirect("admin:surveys_question_change", pk)
