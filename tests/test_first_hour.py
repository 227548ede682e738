"""The manual's first hour, followed on its sample files."""

import json
from pathlib import Path

from apps.accounts.access import access_for
from apps.accounts.models import User
from apps.nlp.models import Sentence
from apps.nlp.review.decisions import decide
from apps.reports import approval
from apps.surveys import models as m
from apps.surveys import release
from tests import admin_pages
from tests import factories as f
from tests.reports.scenes import documents, work
from tests.surveys.importing.steps import imported

USING = Path(__file__).parents[1] / "docs/using"


def test_the_sample_leads_to_the_report_that_the_page_describes(ada, una):
    unit = access_for(una)
    assert not admin_pages.upload(ada, m.Teaching, (USING / "sample/teaching.csv").read_bytes()).problems
    imported(unit, (USING / "sample/responses.csv").read_bytes(), mapping={})
    work()

    [held] = Sentence.objects.filter(state=Sentence.State.FLAGGED)
    assert "Iceland" in held.answer.text
    decide(unit, sentences=[held], action="withhold", reason="identifying")
    work()

    helen, offering = User.objects.get(email="helen@example.org"), m.Offering.objects.get()
    release.set_term_date(unit, term=offering.term, day=f.day(-1))
    assert not documents(helen)
    approval.approve(unit, offering=m.Offering.objects.get())
    work()

    [report] = documents(helen, scope="class")
    means = [f"{question['mean']:.2f}" for question in report["ratings"]["questions"]]
    quoted = "{} responses from {} enrolled students, with means of {}, {} and {}."
    page = " ".join((USING / "first-hour.md").read_text(encoding="utf-8").split())
    assert quoted.format(report["responses"], report["enrolled"], *means) in page
    assert report["keep"] and report["change"]
    comments = json.dumps(report["sentences"])
    assert "[tutor]" in comments and "Helen" not in comments and "Quimby" not in comments
    assert "Iceland" not in json.dumps(documents(helen))
