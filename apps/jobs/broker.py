"""Messages to Celery's workers. A message names no job: it only says that there may be work.

So a message that arrives twice does no harm, the next tick makes up for one that is lost, and the order of work is
decided in the database, where institutions take turns.
"""

import logging
import time
from functools import cache
from typing import Any

from django.conf import settings

# Each is a task, and a queue of its own, so that scheduled work never stands behind a long run.
WORK = "gnomi.work"
TICK = "gnomi.tick"
TIMEOUTS = {"socket_connect_timeout": 3, "socket_timeout": 3}

log = logging.getLogger(__name__)
_rest_until = 0.0


@cache
def _sender(url: str) -> Any:
    from celery import Celery

    return Celery(broker=url, set_as_current=False, fixups=(), broker_transport_options={"max_retries": 0} | TIMEOUTS)


def send(task: str) -> None:
    global _rest_until
    if not settings.CELERY_BROKER_URL or time.monotonic() < _rest_until:
        return
    from kombu.exceptions import OperationalError
    from redis import RedisError

    try:
        _sender(settings.CELERY_BROKER_URL).send_task(task, queue=task, retry=False, ignore_result=True)
    except (OperationalError, RedisError):
        # A request that queues hundreds of jobs must not sit through hundreds of timeouts.
        _rest_until = time.monotonic() + settings.JOB_RETRY.total_seconds()
        log.warning("The broker does not answer. Jobs stay queued until it does.")


def wake() -> None:
    send(WORK)


def fault() -> str:
    """Why the broker cannot be used, or nothing if it can."""
    from redis import Redis, RedisError

    try:
        with Redis.from_url(settings.CELERY_BROKER_URL, **TIMEOUTS) as client:
            client.ping()
    except (RedisError, ValueError) as error:
        return str(error) or type(error).__name__
    return ""
