"""The order of the work from responses to released reports."""

from datetime import timedelta
from uuid import UUID

from apps.jobs import queue
from apps.jobs.registry import Progress, handler, scheduled
from apps.nlp.analysis import staleness, upgrade
from apps.nlp.analysis.answers import plan_analysis
from apps.nlp.backlog import ANALYSE, CHECK, CHECK_AND_ANALYSE, REFIT
from apps.nlp.review.own_heads import plan_relearning
from apps.reports import announcements, job_kinds
from apps.reports.documents import benchmarks, class_reports, programme_reports
from apps.reports.written import request
from apps.surveys import cells
from apps.surveys.models import Offering

ANALYSING = (REFIT, CHECK, CHECK_AND_ANALYSE, ANALYSE)


@handler(queue.REFRESH, after=(queue.HURRY, *ANALYSING, job_kinds.BUILD, job_kinds.APPROVE, job_kinds.ARCHIVE))
def refresh(progress: Progress) -> None:
    """Queue the first stage that is out of date. Each of its jobs asks for another refresh as it ends."""
    cells.recut_to_threshold()
    if announcements.due().exists():
        queue.enqueue(job_kinds.ANNOUNCE)
    request.plan()
    upgrade.analyse_unapproved_again()
    # The heads come first, or every answer would be analysed twice.
    if plan_relearning():
        queue.enqueue(queue.REFRESH)
        return
    # An offering is built as soon as its own answers are analysed, whatever else waits.
    stamps = class_reports.plan(Offering.objects.all())
    if any([plan_analysis(), staleness.plan_checks()]):
        queue.enqueue(queue.REFRESH)
        return
    benchmarks.fix_due()
    programme_reports.plan(stamps)


@handler(queue.HURRY)
def refresh_offerings(progress: Progress, offerings: list[str]) -> None:
    """Take some offerings through analysis to their reports, while `refresh` waits for the institution's other work."""
    cells.recut_to_threshold()
    if not plan_relearning():
        chosen = Offering.objects.filter(pk__in=offerings)
        class_reports.plan(chosen)
        staleness.hurry_checks(chosen)
        if analysis := plan_analysis(chosen):
            queue.hurry(map(UUID, offerings), always=True, follows=analysis)
    queue.enqueue(queue.REFRESH)


@scheduled(queue.REFRESH, every=timedelta(minutes=5))
def keep_current() -> None:
    """Dates pass, and the catalogue changes, without anyone asking for a refresh."""
    queue.enqueue(queue.REFRESH)
