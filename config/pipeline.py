"""The order of the work from responses to released reports."""

from datetime import timedelta

from apps.jobs import queue
from apps.jobs.registry import Progress, handler, scheduled
from apps.nlp import analysis
from apps.nlp.waiting import ANALYSE
from apps.reports import announcing, benchmarks
from apps.reports.building import kinds, offerings, totals
from apps.surveys import cells


@handler(queue.REFRESH, after=(ANALYSE, kinds.BUILD, kinds.ARCHIVE))
def refresh(progress: Progress) -> None:
    """Queue the first stage that is out of date. Each of its jobs asks for another refresh as it ends."""
    cells.recut_to_threshold()
    if announcing.due().exists():
        queue.enqueue(kinds.ANNOUNCE)
    # An offering is built as soon as its own answers are analysed, whatever else waits.
    if any([offerings.plan(), analysis.plan()]):
        queue.enqueue(queue.REFRESH)
        return
    benchmarks.fix_due()
    totals.plan()


@scheduled(queue.REFRESH, every=timedelta(minutes=5))
def keep_current() -> None:
    """Dates pass, and the catalogue changes, without anyone asking for a refresh."""
    queue.enqueue(queue.REFRESH)
