"""Time and memory of a large import, against reading the same file with the csv module.

Run it with an empty GNOMI_DATA: python -m benchmarks.importing [--responses N]
"""

import argparse
import csv
import os
import random
import resource
import tempfile
import time
from pathlib import Path

import django

LABELS = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree", "N/A", ""]


def write_survey(path: Path, responses: int) -> None:
    """Classes of 150, two to a module, with 20 ratings and a comment from every fourth student."""
    dice = random.Random(0)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Module", "Class", "Term", *(f"Statement {n}" for n in range(20)), "Comments"])
        for n in range(responses):
            comment = "" if n % 4 else f"The seminars were worth about {dice.random():.6f} of the lectures."
            writer.writerow([f"M{n // 300}", f"C{n // 150 % 2}", "2024-25", *dice.choices(LABELS, k=20), comment])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--responses", type=int, default=300_000)
    responses = parser.parse_args().responses
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from apps.accounts.access import access_for
    from apps.accounts.models import Institution, Membership, User, within
    from apps.jobs.commands import DatabaseCommand
    from apps.surveys.importing.importer import Choices, run_import
    from apps.surveys.importing.mapping import Mapping
    from apps.surveys.importing.questionnaire_link import bind

    DatabaseCommand().prepare()
    with tempfile.TemporaryDirectory() as folder, within(Institution.objects.create(slug="bench", name="Bench")):
        user = User.objects.create_user("bench")
        Membership.objects.create(user=user, role="unit")
        write_survey(path := Path(folder, "survey.csv"), responses)
        start = time.process_time()
        with path.open(newline="") as file:
            sum(1 for _ in csv.reader(file))
        peer = time.process_time() - start
        for step in ("import", "the same file again"):
            start = time.process_time()
            choices = Choices(Mapping(), path.name, scales_confirmed=True)
            outcome = run_import(access_for(user), bind([path], [path.name], Mapping()), choices, dry_run=False)
            seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            print(f"{step}: {outcome['added']} added, {seconds:.1f} s of CPU, {seconds / peer:.0f} x csv, {peak} MB")


if __name__ == "__main__":
    main()
