from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from apps.jobs.commands import DatabaseCommand, institution_named
from apps.operations.backups.export import export


class Command(DatabaseCommand):
    help = "Write all of one institution's data to a ZIP archive of JSON Lines files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the institution's part of the address")
        parser.add_argument("file", type=Path, help="such as north.zip")

    def run(self, **options: Any) -> None:
        rows = export(institution_named(options["slug"]), options["file"])
        self.stdout.write(f"{options['file']} holds {rows:,} rows, unmasked comments among them. Keep it private.")
