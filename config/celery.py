"""Celery carries two messages: "there may be work" and "time has passed"."""

import os

from celery import Celery
from django.conf import settings

from apps.jobs.broker import TICK, WORK, wake

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
# Checks would load every page's code into each worker.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

app = Celery("gnomi", broker=settings.CELERY_BROKER_URL)
app.conf.update(
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    beat_schedule={"tick": {"task": TICK, "schedule": settings.JOB_TICK}},
)


@app.task(name=WORK)
def work() -> None:
    from apps.jobs.running import run_next

    if run_next(local=False):
        # The job that ended may be the one that another was waiting for.
        wake()


@app.task(name=TICK)
def tick() -> None:
    from django_scopes import scopes_disabled

    from apps.jobs import schedule
    from apps.jobs.models import Job

    schedule.tick(local=False)
    with scopes_disabled():
        waiting = Job.objects.filter(state=Job.State.QUEUED, node="")[:32].count()
    for _ in range(waiting):
        wake()
