"""The worker that needs no broker."""

import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.db import connection

from .runner import run_next
from .schedule import tick

IDLE_SECONDS = 0.5

log = logging.getLogger(__name__)


def work(*, keep_going: Callable[[], bool]) -> None:
    """With a broker, Celery takes the shared work, and only what needs this data folder is done here."""
    shared = not settings.CELERY_BROKER_URL
    next_tick = 0.0
    while keep_going():
        try:
            if time.monotonic() >= next_tick:
                next_tick = time.monotonic() + settings.JOB_TICK.total_seconds()
                tick(shared=shared)
            if run_next(shared=shared):
                continue
        except Exception:
            # Left to Python, the exception's message would be printed, and it may quote a comment.
            log.exception("The worker could not use the database. Trying again.")
            connection.close()
            time.sleep(settings.JOB_RETRY.total_seconds())
        time.sleep(IDLE_SECONDS)
