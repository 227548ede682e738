from datetime import timedelta

from django.db.models import F

from apps.jobs import queue
from apps.jobs.registry import Progress, handler, scheduled

from . import announcing, issuing, reading
from .building import kinds, offerings, totals
from .models import Report
from .written import sources, writing

handler(kinds.BUILD)(offerings.build)
handler(kinds.BUILD_TOTALS)(totals.build)
handler(kinds.ARCHIVE)(issuing.run_archive)
handler(kinds.WRITE)(writing.run)
handler(kinds.ANNOUNCE)(announcing.announce)


@handler(kinds.REDACT)
def redact(progress: Progress) -> None:
    sources.purge()
    reading.check_all()


@scheduled(kinds.REDACT, every=timedelta(minutes=30))
def plan_redaction() -> None:
    """Readers never see what was withheld, since opening a report checks it. This clears the stored copies too."""
    if Report.objects.exclude(redactions=F("institution__redactions")).exists() or sources.purge_due():
        queue.enqueue(kinds.REDACT)
