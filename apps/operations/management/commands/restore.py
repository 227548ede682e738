from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from apps.accounts import after_restore
from apps.accounts.models import Role, within
from apps.jobs.commands import FileCommand
from apps.operations.backups.restore import restore

BEFORE_STARTING = """
Whatever was done after the backup is undone. Before you start the server:
- Delete again any institution that was deleted since: gnomi delete_institution SLUG
- The people above can sign in. End again any role that was ended since: gnomi set_role SLUG ADDRESS ROLE --end"""


# Not a DatabaseCommand: the backup decides which tables are made, and a failure must leave none.
class Command(FileCommand):
    help = (
        "Fill an empty SQLite or PostgreSQL database from a backup, wholly or not at all. "
        "Each institution is then shut to tutors and directors until its evaluation unit confirms."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="what `gnomi backup` wrote")
        parser.add_argument(
            "--reopen", action="store_true", help="shut nobody out: for a move, when nothing was done after the backup"
        )

    def run(self, **options: Any) -> None:
        rows, made = restore(options["file"], reopen=options["reopen"])
        self.stdout.write(f"Restored {rows:,} rows from the backup of {after_restore.stamp(made)}.")
        shut = after_restore.still_shut()
        for institution in shut:
            with within(institution):
                self.stdout.write(f"\n{after_restore.next_step()}")
                if institution.restored_from != made:
                    self.stdout.write("  It was already shut when this backup was made, after an earlier restore.")
                for role in (Role.UNIT, Role.ADMIN):
                    self.stdout.write(f"  {role.value}: {', '.join(after_restore.holders(role)) or 'nobody'}")
        if shut:
            self.stdout.write(BEFORE_STARTING)
