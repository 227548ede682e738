"""The progress and the buttons that both kinds of analysis share."""

from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from apps.accounts.access import TenantRequest, requires
from apps.accounts.models import Role
from apps.nlp.models.studies import TopicStudy
from apps.nlp.studies import starting
from apps.nlp.studies.starting import Analysis
from apps.nlp.studies.visibility import Sight

from . import lookup


@requires(Role.UNIT, Role.DIRECTOR)
@require_GET
def progress(request: TenantRequest, pk: UUID, kind: type[Analysis]) -> HttpResponse:
    sight = Sight(request.access)
    state = lookup.standing(sight, lookup.find(sight, kind, pk))
    if not state["active"]:
        return HttpResponseClientRefresh()
    return render(request, "studies/progress.html", {"document": state})


@requires(Role.UNIT, Role.DIRECTOR)
@require_POST
def act(request: TenantRequest, pk: UUID, kind: type[Analysis]) -> HttpResponse:
    analysis = lookup.changeable(request.access, kind, pk)
    page, index = ("study", "studies") if kind is TopicStudy else ("driver_analysis", "drivers")
    match request.POST.get("action"):
        case "cancel":
            starting.cancel(analysis)
        case "run":
            starting.run(request.access, analysis)
        case "delete":
            starting.delete(request.access, analysis)
            return redirect(index)
        case _:
            raise Http404
    return redirect(page, pk)
