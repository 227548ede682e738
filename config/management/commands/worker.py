import os
from argparse import SUPPRESS, ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import connection

from apps.jobs import embedded
from apps.jobs.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Run background jobs and scheduled work: on Celery if REDIS_URL is set, otherwise from the database alone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--processes", type=int, default=1, help="Celery processes")
        parser.add_argument("--embedded", action="store_true", help="be the worker that runs beside the web server")
        parser.add_argument("--parent", type=int, help=SUPPRESS)

    def run(self, **options: Any) -> None:
        if options["embedded"] or not settings.CELERY_BROKER_URL:
            with suppress(KeyboardInterrupt):
                embedded.work(keep_going=lambda: options["parent"] in (None, os.getppid()))
            return
        from config.celery import app

        connection.close()
        # Every worker keeps time, so none is special; the database lets only one of them do what is due.
        app.worker_main(
            [
                *("worker", "--beat", "--scheduler", "celery.beat:Scheduler"),
                *("--concurrency", str(options["processes"]), "--hostname", f"gnomi-{os.getpid()}@%h"),
                *("--without-gossip", "--without-mingle"),
            ]
        )
