from datetime import timedelta
from functools import partial

from apps.jobs import queue
from apps.jobs.registry import handler, scheduled

from . import backlog
from .analysis.answers import analyse
from .analysis.checks import check
from .review import alerts, own_heads

handler(backlog.ANALYSE)(analyse)
handler(backlog.CHECK)(check)
handler(backlog.CHECK_AND_ANALYSE)(partial(check, again=True))
handler(backlog.REFIT)(own_heads.refit)
handler(backlog.NOTIFY)(alerts.notify)


@scheduled(backlog.NOTIFY, every=timedelta(minutes=2))
def notify_later() -> None:
    if alerts.due():
        queue.enqueue(backlog.NOTIFY, urgent=True)
    elif not alerts.untold().exists():
        queue.forget_failures(backlog.NOTIFY)
