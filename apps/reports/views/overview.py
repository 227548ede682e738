"""The evaluation unit's first page."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts import audit
from apps.accounts.access import TenantRequest, requires
from apps.accounts.models import Role
from apps.jobs import queue

from ..comparing import participation, workload
from ..comparing.documents import Comparison


@requires(Role.UNIT)
def overview(request: TenantRequest) -> HttpResponse:
    asked = Comparison(request.access, "attention", request.GET)
    results, context = asked.results, {"jobs": workload.jobs(), "to_do": workload.to_do(request.access)}
    if not (results.surveys and results.period):
        return render(request, "comparisons/overview.html", context)
    calendar, measure = results.calendar, asked.ratings.find("")
    terms = [term for term in calendar.offered(calendar.terms) if term.year == results.period.year]
    covered = participation.by_period(results, [period for period in (results.period, results.against) if period])
    shown = {
        "d": {
            "period": results.period,
            "against": results.against,
            "measure": measure,
            "coverage": covered,
            "begun": participation.by_period(results, calendar.begun),
        },
        "kept": {"period": results.period.key},
        "years": calendar.offered(calendar.years),
        "terms": terms if len(terms) > 1 else [],
        "coverage": covered[0]["coverage"],
        "schools": participation.by_school(results, measure),
        "unit": True,
    }
    return render(request, "comparisons/overview.html", context | shown)


@requires(Role.UNIT)
def jobs(request: TenantRequest) -> HttpResponse:
    return render(request, "comparisons/jobs.html", {"jobs": workload.jobs()})


@requires(Role.UNIT)
@require_POST
def change_job(request: TenantRequest, pk: UUID) -> HttpResponse:
    job, action = get_object_or_404(workload.shared_jobs(), pk=pk), request.POST.get("action")
    if action == "retry":
        queue.retry(job)
        messages.success(request, _("It will be tried again."))
    elif action == "cancel":
        queue.cancel(job)
        messages.success(request, _("It is stopped. Work that reports depend on starts again by itself."))
    else:
        raise Http404
    audit.record(request.user, f"job.{action}", job.kind)
    return redirect("overview")
