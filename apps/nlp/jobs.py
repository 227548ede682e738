from datetime import timedelta

from apps.jobs import queue
from apps.jobs.registry import handler, scheduled

from . import backlog
from .analysis.answers import analyse
from .review import alerts, own_heads

handler(backlog.ANALYSE)(analyse)
handler(backlog.REFIT)(own_heads.refit)
handler(backlog.NOTIFY)(alerts.notify)


@scheduled(backlog.NOTIFY, every=timedelta(minutes=2))
def notify_later() -> None:
    if alerts.due():
        queue.enqueue(backlog.NOTIFY, urgent=True)
