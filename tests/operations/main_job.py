"""From a survey file to a tutor's page, PDF and spreadsheet, for a test to run in a process that it watches."""

import csv
from pathlib import Path

from django.core.management import call_command

from apps.accounts.access import access_for
from apps.accounts.models import Institution, within
from apps.reports.access import visible_reports
from tests import factories as f
from tests.reports.scenes import CHANGE, GOOD, approve, teacher


def run(folder):
    file, unit = Path(folder) / "survey.csv", "una@example.org"
    with file.open("w", newline="", encoding="utf-8") as out:
        rows = [(1 + i % 5, GOOD[i], CHANGE[i]) for i in range(10)]
        csv.writer(out).writerows([("Overall rating (1-5)", "What did you like?", "What should change?"), *rows])
    call_command("report", file, "--out", folder)
    call_command("create_institution", "north", name="North", admin="ada@example.org", unit=unit)
    with within(Institution.objects.get()):
        tutor = teacher("Helen Quimby")
        offering = f.class_group(f.offering("M1"), tutor, code="A").offering
        place = ("--module", "M1", "--class", "A", "--term", offering.term.name)
        call_command("import_responses", "north", file, *place, "--accept-scales", user=unit)
        approve(offering)
        report = visible_reports(access_for(tutor.user)).get(scope="class")
        page, pdf, sheet = (
            f.client(tutor.user).get(f.url(route, report.pk), headers={"Host": "localhost"}).getvalue()
            for route in ("report", "report_pdf", "report_spreadsheet")
        )
    assert b"video lectures" in page and pdf.startswith(b"%PDF") and sheet.startswith(b"PK")
