"""The audit log, for the evaluation unit and administrators."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from ..access import TenantRequest, requires
from ..audit_lines import AREAS, describe
from ..models import AuditEntry, Role
from ..search import matching


class Filters(forms.Form):
    area = forms.ChoiceField(label=_("Kind"), required=False)
    search = forms.CharField(label=_("Person or subject"), required=False, max_length=200)
    since = forms.DateField(label=_("From"), required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label=_("To"), required=False, widget=forms.DateInput({"type": "date"}))

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        used = AuditEntry.objects.order_by().values_list("action", flat=True).distinct()
        areas = {action.partition(".")[0] for action in used}
        choices = sorted(((area, str(AREAS.get(area, area))) for area in areas), key=lambda choice: choice[1])
        self.fields["area"].choices = [("", _("Everything")), *choices]  # type: ignore[attr-defined]

    def entries(self) -> QuerySet[AuditEntry]:
        if not self.is_valid():
            return AuditEntry.objects.none()
        chosen = self.cleaned_data
        conditions = {
            "area": Q(action__startswith=f"{chosen['area']}."),
            "search": matching(chosen["search"], "actor", "subject"),
            "since": Q(at__date__gte=chosen["since"]),
            "until": Q(at__date__lte=chosen["until"]),
        }
        wanted = [condition for name, condition in conditions.items() if chosen[name]]
        return AuditEntry.objects.filter(*wanted).order_by("-at", "pk")


@requires(Role.UNIT, Role.ADMIN)
def audit_log(request: TenantRequest) -> HttpResponse:
    filters = Filters(request.GET)
    page = Paginator(filters.entries(), 100).get_page(request.GET.get("page"))
    context = {"filters": filters, "page": page, "lines": [describe(entry, request.access) for entry in page]}
    return render(request, "accounts/audit.html", context)
