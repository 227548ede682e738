from datetime import timedelta

from apps.jobs import queue
from apps.jobs.registry import Progress, handler, scheduled

from . import analysis, waiting
from .review import alerting, learning

handler(waiting.ANALYSE)(analysis.analyse)
handler(waiting.REFIT)(learning.refit)


@handler(alerting.NOTIFY)
def notify(progress: Progress) -> None:
    alerting.notify()


@scheduled(alerting.NOTIFY, every=timedelta(minutes=2))
def notify_later() -> None:
    if alerting.due():
        queue.enqueue(alerting.NOTIFY, urgent=True)
