"""Whether workers are there. An idle one reports as it keeps time, and a busy one through its job's heartbeat."""

from django.conf import settings
from django.utils import timezone
from django_scopes import scopes_disabled

from .models import Job, Tick


def _name(*, local: bool) -> str:
    return f"worker@{settings.NODE}" if local else "worker"


def report(*, shared: bool, local: bool) -> None:
    names = [_name(local=False)] * shared + ([_name(local=True)] if local else [])
    rows = [Tick(name=name, at=timezone.now()) for name in names]
    Tick.objects.bulk_create(rows, update_conflicts=True, update_fields=["at"], unique_fields=["name"])


def seen_lately(*, local: bool = False) -> bool:
    """Whether a worker for shared jobs is alive or, with `local`, the one that imports from this data folder."""
    since = timezone.now() - settings.JOB_STALE_AFTER
    if Tick.objects.filter(name=_name(local=local), at__gte=since).exists():
        return True
    with scopes_disabled():
        busy = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__gte=since)
        # Without a broker, one worker does both kinds.
        if settings.CELERY_BROKER_URL:
            busy = busy.filter(node=str(settings.NODE) if local else "")
        return busy.exists()
