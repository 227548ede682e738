"""Schools, programmes, modules, years and terms."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext_lazy as _

from apps.accounts.access import Access

from ..catalogue import edits
from ..catalogue.outcome import attempt
from ..catalogue.rollover import roll_over
from ..models import AcademicYear, Module
from .base import CatalogueAdmin, report
from .sheets import lists


class SchoolAdmin(CatalogueAdmin):
    about = _("Groups of programmes.")
    sheet = lists.Schools
    list_display = list_display_links = search_fields = ("code", "name")


class ProgrammeAdmin(CatalogueAdmin):
    about = _("Courses of study. A programme’s directors see the results of its modules.")
    sheet = lists.Programmes
    list_display = ("code", "name", "school")
    list_display_links = search_fields = ("code", "name")
    list_filter = list_select_related = ("school",)


class ModuleAdmin(CatalogueAdmin):
    about = _("A module may be in several programmes, and may succeed older modules so that its history carries on.")
    sheet = lists.Modules
    list_display = ("code", "name", "in_programmes", "predecessors")
    list_display_links = search_fields = ("code", "name")
    list_filter = ("programmes",)
    autocomplete_fields = ("programmes", "succeeds")

    def get_queryset(self, request: Any) -> Any:
        return super().get_queryset(request).prefetch_related("programmes", "succeeds")

    @admin.display(description=_("programmes"))
    def in_programmes(self, module: Module) -> str:
        return ", ".join(programme.code for programme in module.programmes.all())

    @admin.display(description=_("succeeds"))
    def predecessors(self, module: Module) -> str:
        return ", ".join(old.code for old in module.succeeds.all())

    def frozen(self, access: Access, stored: Module) -> Mapping[str, str]:
        # Responses are placed by this code, and under a new module they would not count as the person's own.
        return {"code": edits.own_teaching()} if edits.teaches(access, class_group__offering__module=stored) else {}

    @contextmanager
    def guarded(self, access: Access) -> Iterator[None]:
        with super().guarded(access):
            yield
            edits.require_no_loop()


class RollOverForm(forms.Form):
    year = forms.ModelChoiceField(AcademicYear.objects.order_by("-starts"), label=_("Year to copy"), empty_label=None)


class YearAdmin(CatalogueAdmin):
    about = _("Results are compared from one academic year to the next.")
    sheet = lists.Years
    list_display = ("name", "starts")
    search_fields = ("name",)

    def get_urls(self) -> list[Any]:
        return [path("roll-over/", self.admin_site.admin_view(self.roll_over), name="roll_over"), *super().get_urls()]

    def roll_over(self, request: Any) -> HttpResponse:
        self.require_role(request)
        form = RollOverForm(request.POST if request.method == "POST" else None)
        context: dict[str, Any] = {"form": form}
        if form.is_valid():
            year, confirming = form.cleaned_data["year"], "confirmed" in request.POST
            outcome = attempt(partial(roll_over, request.access, year), keep=confirming)
            if confirming and not outcome.problems:
                report(request, outcome)
                return redirect("admin:surveys_teaching_changelist")
            context |= {"outcome": outcome, "carried": {"year": year.pk, "confirmed": "yes"}}
        return self.page(request, "surveys/admin/roll_over.html", str(_("Roll a year over")), **context)


class TermAdmin(CatalogueAdmin):
    about = _("A semester, or a whole year. The evaluation unit sets its re-examination date on the Release page.")
    sheet = lists.Terms
    list_display = ("name", "year", "position")
    list_filter = list_select_related = ("year",)
    search_fields = ("name",)

    def frozen(self, access: Access, stored: Any) -> Mapping[str, str]:
        return {"name": edits.own_teaching()} if edits.teaches(access, class_group__offering__term=stored) else {}
