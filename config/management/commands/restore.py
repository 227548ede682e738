from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from apps.jobs.commands import FileCommand
from config.archives.restore import restore


# Not a DatabaseCommand: the backup decides which tables are made, and a failure must leave none.
class Command(FileCommand):
    help = "Fill an empty SQLite or PostgreSQL database from a backup, wholly or not at all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="what `gnomi backup` wrote")

    def run(self, **options: Any) -> None:
        rows = restore(options["file"])
        self.stdout.write(f"Restored {rows:,} rows. Repeat any erasure or withholding that came after the backup.")
