from collections.abc import Sequence
from datetime import timedelta

from apps.jobs import queue
from apps.jobs.registry import Progress, handler, scheduled

from . import announcements, approval, job_kinds
from .documents import class_reports, programme_reports, redaction
from .written import request, sources

FEW_REPORTS = 200

handler(job_kinds.BUILD)(class_reports.build)
handler(job_kinds.BUILD_TOTALS)(programme_reports.build)
handler(job_kinds.APPROVE)(approval.run_approval)
handler(job_kinds.ARCHIVE)(approval.run_archive)
handler(job_kinds.WRITE)(request.run)
handler(job_kinds.ANNOUNCE)(announcements.announce)


@handler(job_kinds.REDACT)
def redact(progress: Progress, every: bool = False, first: Sequence[str] = ()) -> None:
    """A year's reports take minutes, so it goes on as long work past those on the `first` offerings and a few more."""
    sources.purge()
    redaction.check_all(cells__offering__in=first)
    few = None if every else FEW_REPORTS
    if redaction.check_all(most=few, progress=progress) == few:
        queue.enqueue(job_kinds.REDACT, every=True)


@scheduled(job_kinds.REDACT, every=timedelta(minutes=30))
def plan_redaction() -> None:
    """Readers never see what was withheld, since opening a report checks it. This clears the stored copies too."""
    if redaction.unchecked().exists() or sources.purge_due():
        queue.enqueue(job_kinds.REDACT, short=True)
