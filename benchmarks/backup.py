"""Peak memory and CPU time of `gnomi backup` and `gnomi restore` on SQLite, for a number of rows and a tenth of it.

python -m benchmarks.backup [--rows 1000000]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

GNOMI = [sys.executable, "-m", "config"]
# Half the rows are responses with 20 ratings, and half are answers of about 100 characters.
FILL = """
import random
from django.db import transaction
from apps.accounts.models import Institution, within
from apps.surveys import models as m

with within(Institution.objects.get_or_create(slug="north")[0]), transaction.atomic():
    if not m.Survey.objects.exists():
        term = m.Term.objects.create(year=m.AcademicYear.objects.create(name="2024", starts=2024), name="2024")
        form = m.Questionnaire.objects.create(name="Form")
        m.Question.objects.create(questionnaire=form, number=21, kind="open", text="Comments")
        m.Survey.objects.create(questionnaire=form, term=term)
    survey, question = m.Survey.objects.get(), m.Question.objects.get()
    ratings = [{{n: random.randint(1, 5) for n in range(20)}} for _ in range(1000)]
    for _ in range({rows} // 2000):
        responses = m.Response.objects.bulk_create(m.Response(survey=survey, ratings=own) for own in ratings)
        m.Answer.objects.bulk_create(
            m.Answer(response=one, question=question, text=" ".join([one.pk.hex] * 3)) for one in responses
        )
"""


def run(data: Path, *arguments: str) -> str:
    environment = os.environ | {"GNOMI_DATA": str(data), "DATABASE_URL": "", "REDIS_URL": ""}
    process = subprocess.Popen([*GNOMI, *arguments], env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"gnomi {arguments[0]} failed.")
    return f"{usage.ru_maxrss / 1024:.0f} MB, {usage.ru_utime + usage.ru_stime:.0f} s of CPU"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    most, held = parser.parse_args().rows, 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source, file = folder / "source", str(folder / "backup.zip")
        run(source, "migrate", "--skip-checks")
        for rows in (most // 10, most):
            run(source, "shell", "--no-imports", "--command", FILL.format(rows=rows - held))
            held = rows
            backup, restore = run(source, "backup", file), run(folder / str(rows), "restore", file)
            print(f"{rows:,} rows: backup {backup}; restore {restore}", flush=True)


if __name__ == "__main__":
    main()
