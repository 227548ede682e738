"""Scheduled work, and the sweep that recovers the jobs of dead workers."""

import logging
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from apps.accounts.models import Institution, within

from . import presence
from .models import Job, Tick
from .registry import periodic
from .runner import give_back

KEEP_FINISHED = timedelta(days=30)

log = logging.getLogger(__name__)


def tick(*, shared: bool = True, local: bool = True) -> None:
    """Sweep, then do whatever scheduled work is due. Any number of workers may call this at once."""
    presence.report(shared=shared, local=local)
    due = [
        work
        for name, work in periodic().items()
        if (local if work.local else shared) and _take(f"{name}@{settings.NODE}" if work.local else name, work.every)
    ]
    for institution in Institution.objects.all():
        with within(institution), translation.override(institution.language):
            for function in (sweep, *(work.run for work in due)):
                try:
                    function()
                except Exception:
                    log.exception("Scheduled work %s failed for %s.", function.__name__, institution.slug)


def _take(name: str, every: timedelta) -> bool:
    now = timezone.now()
    created = Tick.objects.get_or_create(name=name, defaults={"at": now})[1]
    return created or bool(Tick.objects.filter(name=name, at__lte=now - every).update(at=now))


def sweep() -> None:
    now = timezone.now()
    silent = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=now - settings.JOB_STALE_AFTER)
    if silent.exists():
        with transaction.atomic():
            for job in silent.select_for_update(skip_locked=True):
                give_back(job, _("The worker stopped before it finished. It may have run out of memory."))
    old = Job.objects.filter(state__in=[Job.State.DONE, Job.State.CANCELLED], finished_at__lt=now - KEEP_FINISHED)
    if old.exists():
        old.delete()
