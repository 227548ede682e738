"""What both kinds of analysis share: their progress, their buttons and their PDFs."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from apps.accounts import audit, downloads
from apps.accounts.access import Access, TenantRequest, requires
from apps.accounts.models import Role
from apps.reports import pdf

from . import runs, visibility
from .drivers import diagram
from .drivers.document import drivers_document
from .models import TopicStudy
from .runs import Analysis
from .topics.charts import with_charts
from .topics.document import study_document
from .visibility import Sight


def as_pdf(access: Access, kind: type[Analysis], key: UUID) -> HttpResponseBase:
    """None is kept, so a sentence that is withheld later is in no stored file."""
    sight = Sight(access)
    found = visibility.find(sight, kind, key)
    document = study_document(sight, found) if isinstance(found, TopicStudy) else drivers_document(sight, found)
    if not document["ready"]:
        raise Http404
    context: dict[str, Any] = {"document": document, "stylesheets": ["studies.css"]}
    if kind is TopicStudy:
        audit.record(access.user, "topic_study.read", found)
        context["audiences"] = [*map(with_charts, document["audiences"])]
        content, action = pdf.render("studies/topics/paper.html", context), "export.study"
    else:
        context["diagram"] = diagram.layout(document["result"])
        content, action = pdf.render("studies/drivers/paper.html", context), "export.drivers"
    return downloads.send(access, downloads.File(found.name, "pdf", content), action, found)


@requires(Role.UNIT, Role.DIRECTOR)
@require_GET
def download(request: TenantRequest, pk: UUID, kind: type[Analysis]) -> HttpResponseBase:
    return as_pdf(request.access, kind, pk)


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
