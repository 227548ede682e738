import re

import pytest

from apps.accounts.models import within
from tests import factories as make
from tests.browser import log_in, serious_violations
from tests.jobs.worker import drain
from tests.surveys.importing.exports import delimited

COMMENTS = [
    "Οι ασκήσεις στο εργαστήριο ήταν πολύ χρήσιμες.",
    "Θα ήθελα περισσότερα λυμένα παραδείγματα.",
    "Το βιβλίο είναι δύσκολο και παλιό.",
    "Οι διαφάνειες βοήθησαν πολύ στο διάβασμα.",
    "",
    "Το εργαστήριο ήταν το καλύτερο κομμάτι.",
]
RATINGS = ["ΠΑΡΑ ΠΟΛΥ", "ΠΟΛΥ", "ΛΙΓΟ", "ΜΕΤΡΙΑ", "ΠΑΡΑ ΠΟΛΥ", "ΠΟΛΥ"]
FORM = [
    ["Χρονική σήμανση", "Διεύθυνση ηλεκτρονικού ταχυδρομείου", "Ο διδάσκων [Ήταν σαφής]", "Συνολικά", "Σχόλια"],
    *(
        [f"2025/05/12 9:0{n}:11 π.μ. EEST", f"s{n}@example.org", rating, n % 2 + 4, comment]
        for n, (rating, comment) in enumerate(zip(RATINGS, COMMENTS, strict=True))
    ),
]


@pytest.mark.django_db(transaction=True)
def test_a_raw_google_forms_file_becomes_a_report_in_an_empty_institution(page):
    with within(make.institution()):
        make.member("unit", name="vera")
    log_in(page, "vera")
    page.goto("/north/imports/")
    assert not serious_violations(page)
    page.set_input_files("[name=files]", {"name": "Οπτική.csv", "mimeType": "text/csv", "buffer": delimited(FORM)})
    page.get_by_role("button", name="Read the files").click()

    page.get_by_label("Module", exact=True).fill("Οπτική")
    page.get_by_label("Term", exact=True).fill("Εαρινό 2025")
    page.get_by_label("Enrolment", exact=True).fill("12")
    assert not serious_violations(page)
    page.get_by_role("button", name="make a dry run").click()

    page.get_by_text("3.83").wait_for()
    assert "50%" in page.inner_text(".figures")
    assert not serious_violations(page)
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("heading", name="Importing").wait_for()
    drain()

    page.get_by_role("link", name="Open the reports").click()
    page.get_by_role("link", name=re.compile("Οπτική")).first.click()
    page.get_by_text(COMMENTS[1]).first.wait_for()
    report = page.inner_text("main")
    assert "3.83" in report and "example.org" not in report
