from typing import Any

from apps.accounts.errors import Refusal
from apps.jobs.commands import FileCommand
from apps.operations.doctor import Grade, examine


class Command(FileCommand):
    help = "Say what this installation lacks, and how to mend it. Changes nothing."

    def run(self, **options: Any) -> None:
        problems = 0
        for subject, finding in examine():
            self.stdout.write(f"{finding.grade:9}{subject:18}{finding.text}")
            problems += finding.grade == Grade.PROBLEM
        if problems:
            raise Refusal(f"Problems to mend: {problems}.")
