import sys
from argparse import ArgumentParser
from typing import Any

from apps.accounts.errors import Refusal
from apps.accounts.models import Institution, within
from apps.jobs.commands import DatabaseCommand, institution_named
from apps.operations.backups.deletion import delete
from apps.surveys.models import Response


class Command(DatabaseCommand):
    help = "Delete an institution with all its data, its audit log, and the users who belong to no other."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the institution's part of the address")
        parser.add_argument("--confirm", metavar="SLUG", help="the slug again, for scripts; otherwise you are asked")

    def run(self, **options: Any) -> None:
        institution = institution_named(options["slug"])
        typed = self.ask(institution) if options["confirm"] is None else options["confirm"]
        if typed != institution.slug:
            raise Refusal(f"That is not “{institution.slug}”. Nothing was deleted.")
        deleted = delete(institution)
        self.stdout.write(f"Deleted {institution}: {deleted.rows:,} rows and {deleted.users:,} users.")
        self.stdout.write("Earlier backups and exports still hold its data.")

    def ask(self, institution: Institution) -> str:
        with within(institution):
            responses = Response.objects.count()
        warning = f"This deletes {institution} and its {responses:,} responses for good."
        self.stderr.write(f"{warning}\nType “{institution.slug}” to go on: ", style_func=str, ending="")
        self.stderr.flush()
        return sys.stdin.readline().strip()
