"""Messages to Celery's workers. A message names no job: it only says that there may be work.

So a message that arrives twice does no harm, the sweep makes up for one that is lost, and the order of work is decided
in the database, where institutions take turns.
"""

import logging
from functools import cache
from typing import Any

from django.conf import settings

WORK = "gnomi.work"
TICK = "gnomi.tick"

log = logging.getLogger(__name__)


@cache
def _sender(url: str) -> Any:
    from celery import Celery

    return Celery(broker=url, set_as_current=False, broker_transport_options={"max_retries": 0})


def wake() -> None:
    if not settings.CELERY_BROKER_URL:
        return
    from kombu.exceptions import OperationalError

    try:
        _sender(settings.CELERY_BROKER_URL).send_task(WORK, retry=False, ignore_result=True)
    except OperationalError:
        log.warning("The broker does not answer. The job stays queued until it does.")
