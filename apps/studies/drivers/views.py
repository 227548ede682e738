"""The pages on what goes with satisfaction."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from apps.accounts.access import TenantRequest, requires
from apps.accounts.models import Role
from apps.surveys import gate

from .. import runs, visibility
from ..forms import DriversForm
from ..models import DriverAnalysis
from ..visibility import Sight
from . import diagram
from .document import drivers_document


@requires(Role.UNIT, Role.DIRECTOR)
@require_GET
def analyses(request: TenantRequest) -> HttpResponse:
    page = visibility.listing(request.access, DriverAnalysis, request.GET.get("page"))
    may_start = request.access.has(Role.UNIT) or gate.directed_programmes(request.access).exists()
    return render(request, "studies/drivers/drivers.html", {"page": page, "may_start": may_start})


@requires(Role.UNIT, Role.DIRECTOR)
def new(request: TenantRequest) -> HttpResponse:
    form = DriversForm(request.access, request.POST if request.method == "POST" else None)
    if form.is_valid():
        return redirect("driver_analysis", form.start().pk)
    return render(request, "studies/drivers/new_drivers.html", {"form": form})


@requires(Role.UNIT, Role.DIRECTOR)
@require_GET
def analysis(request: TenantRequest, pk: UUID) -> HttpResponse:
    sight = Sight(request.access)
    found = visibility.find(sight, DriverAnalysis, pk)
    document = drivers_document(sight, found)
    context = {
        "document": document,
        "diagram": document["result"] and diagram.layout(document["result"]),
        "may_change": runs.may_change(request.access, found),
        "index": visibility.index_url(sight, found),
        "job": found.job_id,
    }
    return render(request, "studies/drivers/driver_analysis.html", context)
