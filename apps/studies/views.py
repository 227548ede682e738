"""The progress and the buttons that both kinds of analysis share."""

from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from apps.accounts.access import TenantRequest, requires
from apps.accounts.models import Role

from . import runs, visibility
from .models import TopicStudy
from .runs import Analysis
from .visibility import Sight


@requires(Role.UNIT, Role.DIRECTOR)
@require_GET
def progress(request: TenantRequest, pk: UUID, kind: type[Analysis]) -> HttpResponse:
    sight = Sight(request.access)
    state = visibility.standing(sight, visibility.find(sight, kind, pk))
    if not state["active"]:
        return HttpResponseClientRefresh()
    return render(request, "studies/progress.html", {"document": state})


@requires(Role.UNIT, Role.DIRECTOR)
@require_POST
def act(request: TenantRequest, pk: UUID, kind: type[Analysis]) -> HttpResponse:
    analysis = visibility.changeable(request.access, kind, pk)
    page, index = ("study", "studies") if kind is TopicStudy else ("driver_analysis", "drivers")
    match request.POST.get("action"):
        case "cancel":
            runs.cancel(analysis)
        case "run":
            runs.run(request.access, analysis)
        case "delete":
            runs.delete(request.access, analysis)
            return redirect(index)
        case _:
            raise Http404
    return redirect(page, pk)
