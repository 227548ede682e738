"""What waits for the evaluation unit, and what Gnomi is working on."""

from datetime import timedelta
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.accounts.access import Access
from apps.jobs.models import Job
from apps.nlp import staleness, waiting
from apps.nlp.models import Sentence
from apps.nlp.review.queue import ALERT, reviewable
from apps.surveys import gate
from apps.surveys.importing import batches

from .. import feedback, readiness
from ..building import kinds

NAMES = {
    "import.check": _("Checking a file"),
    "import.store": _("Importing a file"),
    "refresh": _("Looking for what is out of date"),
    waiting.ANALYSE: _("Reading comments and masking names"),
    waiting.REFIT: _("Learning from your corrections"),
    "notify_alerts": _("Sending word of alerts"),
    "topic_study": _("Running a topic study"),
    "driver_analysis": _("Working out what drives satisfaction"),
    "invite": _("Sending invitations"),
    "retention": _("Erasing old unmasked text"),
    kinds.BUILD: _("Preparing class and module reports"),
    kinds.BUILD_TOTALS: _("Preparing programme reports"),
    kinds.ARCHIVE: _("Archiving a past year"),
    kinds.WRITE: _("Writing summaries"),
    kinds.REDACT: _("Taking withheld text out of reports"),
    kinds.ANNOUNCE: _("Telling readers of new reports"),
}
# These belong to the person who started them, on whose own page they are shown.
PRIVATE = ("try_sentence", "import.check")
# Until they are retried, these keep an offering from being released.
BLOCKING = (waiting.ANALYSE, kinds.BUILD, kinds.BUILD_TOTALS)
MOST_JOBS = 15


def to_do(access: Access) -> dict[str, Any]:
    flagged = reviewable(access).filter(state=Sentence.State.FLAGGED)
    unapproved = Q(approved_at=None, revision__gt=0) | Q(pk__in=readiness.partly_closed().values("offering"))
    standings = readiness.standings(gate.managed_offerings(access).filter(unapproved))
    ready = [standing.offering for standing in standings if standing.status == "ready"]
    undated = [s.offering for s in standings if s.shown and not s.offering.closed_until]
    return {
        **flagged.aggregate(sentences=Count("pk"), alerts=Count("pk", filter=Q(risk__gte=ALERT))),
        "to_repeat": batches.to_repeat(access).count(),
        "complaints": feedback.open_complaints(access).count(),
        "ready": len(ready),
        "ready_term": ready[0].term_id if ready else None,
        "undated": len(undated),
        "undated_term": undated[0].term_id if undated else None,
        "stale": len(staleness.stale_offerings(gate.unmasked_answers(access))),
    }


def shared_jobs() -> QuerySet[Job]:
    return Job.objects.exclude(kind__in=PRIVATE).defer("arguments", "result")


def failed_jobs() -> QuerySet[Job]:
    lately = Q(finished_at__gt=timezone.now() - timedelta(days=7))
    return shared_jobs().filter(lately | Q(kind__in=BLOCKING), state=Job.State.FAILED)


def jobs() -> dict[str, Any]:
    active = shared_jobs().filter(state__in=Job.ACTIVE).order_by("-state", "created_at")
    groups = {"active": active, "failed": failed_jobs().order_by("-finished_at")}
    return {
        name: {
            "rows": [(job, NAMES.get(job.kind, _("Other work"))) for job in found[:MOST_JOBS]],
            "more": max(found.count() - MOST_JOBS, 0),
        }
        for name, found in groups.items()
    }
