from argparse import ArgumentParser
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from apps.accounts.errors import Refusal
from apps.accounts.models import Institution
from apps.demo import folder
from apps.demo.load import load
from apps.demo.logins import Login, renew, write
from apps.demo.universities import NAMES
from apps.jobs.commands import DatabaseCommand
from apps.operations.server import listen, serve


class Command(DatabaseCommand):
    help = "Serve two invented universities, kept apart from real data, and print their logins."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--accounts", type=Path, metavar="FILE", help="write the logins and API tokens here")
        parser.add_argument("--fresh", action="store_true", help="discard what was done in the demo and load it again")
        parser.add_argument("--small", action="store_true", help="load only the small university, which is quicker")

    def run(self, **options: Any) -> None:
        path: Path | None = options["accounts"]
        if path and (not path.parent.is_dir() or (path.exists() and not path.is_file())):
            raise Refusal(f"Cannot write the accounts to {path}. Name a file in a folder that exists.")
        with folder.claimed(), listen("127.0.0.1", options["port"]) as listener:
            if path:
                # Scripts wait for this file, and must not find the last start's passwords.
                path.unlink(missing_ok=True)
            self.load_missing(["small"] if options["small"] else NAMES, fresh=options["fresh"])
            serve(listener, ready=partial(self.announce, renew(), path))

    def load_missing(self, names: Sequence[str], *, fresh: bool) -> None:
        if fresh or folder.interrupted():
            self.say("Starting the demo afresh.")
            folder.discard()
            self.prepare()
        for name in names:
            if not folder.holds(name):
                with folder.loading():
                    load(name, say=self.say)

    def announce(self, logins: Sequence[Login], path: Path | None, address: str) -> None:
        names = dict(Institution.objects.values_list("slug", "name"))
        self.stdout.write(f"\nThe demo is at {address}")
        for login in logins:
            if name := names.pop(login["institution"], None):
                self.stdout.write(f"\n{name}\n  {'role':10}{'username':26}password")
            self.stdout.write(f"  {login['role']:10}{login['username']:26}{login['password']}")
        self.stdout.write("\nSign in as the unit to see everything. Ctrl+C stops the demo.")
        self.stdout.flush()
        if path:
            write(logins, path)

    def say(self, line: str) -> None:
        self.stderr.write(line, style_func=str)
