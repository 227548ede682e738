"""All that waits for a member of the unit, in every term, and that they may see and act on."""

from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from apps.accounts.access import Access
from apps.jobs.models import Job
from apps.nlp import backlog
from apps.nlp.analysis import staleness, upgrade
from apps.nlp.analysis.states import ALERT
from apps.nlp.models import Sentence
from apps.nlp.review import referrals
from apps.nlp.review.queue import reviewable
from apps.surveys import gate
from apps.surveys.models import Cell, Offering, Teaching, Term
from apps.surveys.models.uploads import Upload
from apps.surveys.responses import batches

from .. import complaints, job_kinds, readiness
from ..models import Report
from ..written import subjects

# These belong to the person who started them, on whose own page they are shown.
PRIVATE = ("try_sentence", "import.check")
# Until they are retried, these keep an offering from being released or a summary from being written.
BLOCKING = (backlog.CHECK, backlog.ANALYSE, job_kinds.BUILD, job_kinds.BUILD_TOTALS, job_kinds.WRITE)


def shared_jobs() -> QuerySet[Job]:
    return Job.objects.exclude(kind__in=PRIVATE).defer("arguments", "result")


def failed_jobs() -> QuerySet[Job]:
    lately = Q(finished_at__gt=timezone.now() - timedelta(days=7))
    return shared_jobs().filter(lately | Q(kind__in=BLOCKING), state=Job.State.FAILED)


def to_do(access: Access) -> dict[str, Any]:
    """Nothing waits if every value is empty."""
    flagged = reviewable(access).filter(state=Sentence.State.FLAGGED)
    summaries = subjects.standings(access)
    unfinished = Upload.objects.filter(created_by=access.user, outcome__isnull=True)
    return {
        **flagged.aggregate(
            sentences=Count("pk"),
            alerts=Count("pk", filter=Q(risk__gte=ALERT)),
            urgent=Count("pk", filter=Q(severity="urgent")),
        ),
        "referrals": referrals.visible(access).filter(closed_at=None).count(),
        "to_repeat": batches.to_repeat(access).count(),
        "uploads": list(unfinished.exclude(job__state__in=Job.ACTIVE).order_by("-touched_at")),
        "complaints": complaints.open_complaints(access).count(),
        "teachings": _changes_of_tutor(access).count(),
        "summaries": [standing for standing in summaries if standing.unchecked],
        "unwritten": [standing for standing in summaries if standing.failed],
        # A failed import is not tried again, and is among its owner's uploads.
        "failed_jobs": failed_jobs().exclude(kind="import.store").count(),
        **_releases(access),
        **_stale(access),
    }


def _changes_of_tutor(access: Access) -> QuerySet[Teaching]:
    waiting = Teaching.objects.exclude(status=Teaching.Status.CONFIRMED)
    return waiting.filter(class_group__offering__in=gate.managed_offerings(access))


def _releases(access: Access) -> dict[str, Any]:
    drafts = Report.outward(offering=OuterRef("pk"), state=Report.State.DRAFT)
    undated = Q(reexams_end=None, term__reexams_end=None)
    unsealed = Cell.objects.filter(sealed_at=None, withdrawn_at=None).exclude(kind=Cell.Kind.REMAINDER)
    unsettled = Q(revision__gt=0) & (Q(approved_at=None) | undated) | Q(Exists(drafts))
    unsettled |= Q(Exists(unsealed.filter(offering=OuterRef("pk"))))
    offerings = gate.managed_offerings(access).filter(unsettled)
    standings = readiness.standings(offerings)
    # These are listed whatever must be done first, which their own pages say.
    approved = sorted((one for one in standings if one.offering.approved_at), key=lambda one: str(one.offering))
    # An archive's comments are closed by choice, and its drafts always have them.
    changed = [one for one in approved if one.drafts and (one.partly_closed or not one.archived)]
    terms = list(Term.objects.reverse())

    def by_term(found: Iterable[Offering]) -> list[tuple[Term, int]]:
        counts = Counter(offering.term_id for offering in found)
        return [(term, counts[term.pk]) for term in terms if counts[term.pk]]

    return {
        "ready": by_term(
            one.offering
            for one in standings
            if one.can_approve and not one.offering.approved_at and one.offering.closed_until
        ),
        "late": [one.offering for one in approved if one.late],
        "changed": [one.offering for one in changed if not one.late and not one.under_way],
        "undated": by_term(one.offering for one in standings if one.shown and not one.offering.closed_until),
    }


def _stale(access: Access) -> dict[str, Any]:
    stale = staleness.outdated(gate.unmasked_answers(access)).stale
    approved = gate.managed_offerings(access).filter(pk__in=stale - {None}).exclude(approved_at=None)
    return {
        "stale": len(stale - {None}),
        "stale_approved": approved.count(),
        "stale_surveys": None in stale,
        "upgraded": bool(upgrade.offerings_behind(approved)),
    }
