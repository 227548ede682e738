"""The evaluation unit's first page: what waits for it, and what Gnomi is working on."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Q, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from apps.accounts import audit
from apps.accounts.access import Access, TenantRequest, requires
from apps.accounts.models import Role
from apps.jobs import queue
from apps.jobs.models import Job
from apps.nlp import backlog
from apps.nlp.analysis import staleness, upgrade
from apps.nlp.analysis.states import ALERT
from apps.nlp.models import Sentence
from apps.nlp.review import referrals
from apps.nlp.review.queue import reviewable
from apps.surveys import gate
from apps.surveys.responses import batches

from .. import complaints, job_kinds, readiness
from ..comparisons import participation
from ..comparisons.kinds import Comparison

NAMES = {
    "import.check": gettext_lazy("Checking a file"),
    "import.store": gettext_lazy("Importing a file"),
    "refresh": gettext_lazy("Looking for what is out of date"),
    backlog.ANALYSE: gettext_lazy("Reading comments and masking names"),
    backlog.REFIT: gettext_lazy("Learning from your corrections"),
    backlog.NOTIFY: gettext_lazy("Sending word of alerts"),
    "topic_study": gettext_lazy("Running a topic study"),
    "driver_analysis": gettext_lazy("Working out what drives satisfaction"),
    "invite": gettext_lazy("Sending invitations"),
    "retention": gettext_lazy("Erasing old unmasked text"),
    job_kinds.BUILD: gettext_lazy("Preparing class and module reports"),
    job_kinds.BUILD_TOTALS: gettext_lazy("Preparing programme reports"),
    job_kinds.ARCHIVE: gettext_lazy("Archiving a past year"),
    job_kinds.WRITE: gettext_lazy("Writing summaries"),
    job_kinds.REDACT: gettext_lazy("Taking withheld text out of reports"),
    job_kinds.ANNOUNCE: gettext_lazy("Telling readers of new reports"),
}
# These belong to the person who started them, on whose own page they are shown.
PRIVATE = ("try_sentence", "import.check")
# Until they are retried, these keep an offering from being released.
BLOCKING = (backlog.ANALYSE, job_kinds.BUILD, job_kinds.BUILD_TOTALS)
MOST_JOBS = 15


def to_do(access: Access) -> dict[str, Any]:
    flagged = reviewable(access).filter(state=Sentence.State.FLAGGED)
    unapproved = Q(approved_at=None, revision__gt=0) | Q(pk__in=readiness.partly_closed().values("offering"))
    standings = readiness.standings(gate.managed_offerings(access).filter(unapproved))
    ready = [standing.offering for standing in standings if standing.status == "ready"]
    undated = [s.offering for s in standings if s.shown and not s.offering.closed_until]
    stale = staleness.stale_offerings(gate.unmasked_answers(access))
    approved = gate.managed_offerings(access).filter(pk__in=stale - {None}).exclude(approved_at=None)
    return {
        **flagged.aggregate(
            sentences=Count("pk"),
            alerts=Count("pk", filter=Q(risk__gte=ALERT)),
            urgent=Count("pk", filter=Q(severity="urgent")),
        ),
        "referrals": referrals.visible(access).filter(closed_at=None).count(),
        "to_repeat": batches.to_repeat(access).count(),
        "complaints": complaints.open_complaints(access).count(),
        "ready": len(ready),
        "ready_term": ready[0].term_id if ready else None,
        "undated": len(undated),
        "undated_term": undated[0].term_id if undated else None,
        "stale": len(stale),
        "upgraded": bool(upgrade.offerings_behind(approved)),
    }


def shared_jobs() -> QuerySet[Job]:
    return Job.objects.exclude(kind__in=PRIVATE).defer("arguments", "result")


def failed_jobs() -> QuerySet[Job]:
    lately = Q(finished_at__gt=timezone.now() - timedelta(days=7))
    return shared_jobs().filter(lately | Q(kind__in=BLOCKING), state=Job.State.FAILED)


def job_lists() -> dict[str, Any]:
    active = shared_jobs().filter(state__in=Job.ACTIVE).order_by("-state", "created_at")
    groups = {"active": active, "failed": failed_jobs().order_by("-finished_at")}
    return {
        name: {
            "rows": [(job, NAMES.get(job.kind, gettext_lazy("Other work"))) for job in found[:MOST_JOBS]],
            "more": max(found.count() - MOST_JOBS, 0),
        }
        for name, found in groups.items()
    }


@requires(Role.UNIT)
def overview(request: TenantRequest) -> HttpResponse:
    asked = Comparison(request.access, "attention", request.GET)
    results, context = asked.results, {"jobs": job_lists(), "to_do": to_do(request.access)}
    if not (results.surveys and results.period):
        return render(request, "reports/overview.html", context)
    calendar, measure = results.calendar, asked.ratings.find("")
    terms = calendar.terms_of_year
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
    return render(request, "reports/overview.html", context | shown)


@requires(Role.UNIT)
def jobs(request: TenantRequest) -> HttpResponse:
    return render(request, "reports/overview_jobs.html", {"jobs": job_lists()})


@requires(Role.UNIT)
@require_POST
def change_job(request: TenantRequest, pk: UUID) -> HttpResponse:
    job, action = get_object_or_404(shared_jobs(), pk=pk), request.POST.get("action")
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


@requires(Role.UNIT)
@require_POST
def rerun(request: TenantRequest) -> HttpResponse:
    staleness.rerun(request.user, gate.unmasked_answers(request.access))
    messages.success(request, staleness.UNDER_WAY)
    return redirect("overview")
