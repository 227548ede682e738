"""The unit's comparison of groups."""

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from apps.accounts import downloads
from apps.accounts.access import TenantRequest, requires
from apps.accounts.models import Role

from .choice import ChoiceForm
from .comparison import Comparison
from .spreadsheet import spreadsheet


@requires(Role.UNIT)
@require_GET
def compare(request: TenantRequest) -> HttpResponse:
    form = ChoiceForm(request.access, request.GET.dict())
    chosen = form.chosen()
    return render(request, "studies/groups/groups.html", {"form": form, "comparison": chosen and Comparison(chosen)})


@requires(Role.UNIT)
@require_GET
def download(request: TenantRequest) -> HttpResponseBase:
    if not (chosen := ChoiceForm(request.access, request.GET.dict()).chosen()):
        raise Http404
    file = downloads.File(_("Groups") + f" {chosen.title}", "xlsx", spreadsheet(Comparison(chosen)))
    return downloads.send(request.access, file, "export.groups", chosen.title, question=chosen.question.text)
