from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from apps.accounts.models import Institution
from apps.jobs.commands import DatabaseCommand
from apps.operations import database_log
from apps.operations.server import listen, serve


class Command(DatabaseCommand):
    help = "Run the web server and a worker on this machine."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=settings.PORT, help="default: GNOMI_PORT, or 8000")
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
        parser.add_argument("--processes", type=int, default=2, help="web processes")

    def run(self, **options: Any) -> None:
        serve(listen(options["host"], options["port"]), processes=options["processes"], ready=self.announce)

    def announce(self, address: str) -> None:
        self.stderr.write(f"Gnomi is at {address}", style_func=str)
        if database_log.remedy():
            self.stderr.write("PostgreSQL can write comments to its log. `gnomi doctor` says how to stop that.")
        if not Institution.objects.exists():
            self.stderr.write("There is no institution yet: see `gnomi create_institution --help`.", style_func=str)
