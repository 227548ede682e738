from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from apps.jobs.commands import FileCommand
from apps.operations.backups.backup import back_up


# Not a DatabaseCommand, which would migrate: a backup is what one makes before that.
class Command(FileCommand):
    help = "Write the whole installation to one file. The server may keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="such as gnomi.zip; an earlier backup of that name is replaced")

    def run(self, **options: Any) -> None:
        rows = back_up(options["file"])
        self.stdout.write(f"{options['file']} holds {rows:,} rows, unmasked comments among them. Keep it private.")
