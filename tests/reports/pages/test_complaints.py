"""A reported comment is marked for whoever reported it and for the unit, and for nobody else."""

from importlib import import_module

import pytest
from django.apps import apps

from apps.accounts.models import Role
from apps.nlp.models import Sentence
from apps.nlp.review.decisions import decide
from apps.reports.models import Complaint, Report
from tests import factories as f
from tests.reports.pages.forms_on_pages import Page
from tests.reports.scenes import approve, talkative, teacher

pytestmark = pytest.mark.usefixtures("institution")


class Scene:
    def __init__(self):
        self.tutor, self.colleague = teacher("Helen Quimby"), teacher("Omar Vantongeren")
        group = f.class_group(None, self.tutor, self.colleague)
        f.respond(group, [*talkative(), {4: "The glossary was handy. The rubric was vague."}])
        self.unit = approve(group.offering)
        self.report = Report.objects.get(audience="tutor", tutor=self.tutor)

    def comments(self, user=None, report=None, **query):
        return Page.at(f.client(user or self.tutor.user), f.url("report_comments", (report or self.report).pk), query)

    def form(self, word):
        return self.comments(q=word).follow("Report")

    def listing(self):
        return Page.at(f.client(self.unit.user), f.url("complaints"))


@pytest.fixture
def scene():
    return Scene()


def test_reporting_twice_is_one_marked_complaint_with_both_notes_that_no_other_reader_sees(scene):
    director = f.member(Role.DIRECTOR, directs=f.programme())
    others = [
        (scene.colleague.user, Report.objects.get(audience="tutor", tutor=scene.colleague)),
        (director, Report.objects.get(audience="director", scope="class")),
    ]
    before = [scene.comments(*other).text for other in others]
    tabs = [scene.form("textbook") for _ in range(4)]

    page = tabs[0].press("Send", reason="identifying", note="First note")
    assert "Sent to the evaluation unit" in page.text and "q=textbook" in page.address
    assert "First note" in page.follow("Add a note").text
    older = scene.listing()
    assert "You had reported" in tabs[1].press("Send", reason="abusive", note="Second note").text
    tabs[2].press("Send", reason="identifying", note="First note")
    assert "too long" in tabs[3].press("Send", reason="identifying", note="x" * 2000).text
    complaint = Complaint.objects.get()
    assert (complaint.reason, complaint.note) == ("identifying", "First note\nIt is abusive.\nSecond note")
    assert "Waits for your decision" in scene.comments(scene.unit.user).text
    assert "has changed since the page was loaded" in older.press("Keep the comment").text

    scene.listing().press("Keep the comment")
    assert "Reported · The evaluation unit kept it" in scene.comments().text
    assert [scene.comments(*other).text for other in others] == before


def test_settling_says_what_was_decided_from_any_tab_and_the_reader_learns_it(scene):
    def report(word):
        scene.form(word).press("Send", reason="misfiled", note=word)
        return scene.listing(), scene.listing()

    first, second = report("textbook")
    assert "Nothing was withheld" in first.press("Withhold the ticked", sentence=[]).text
    assert "withheld from every report" in first.press("Withhold the ticked").text
    assert "decided already, so nothing has changed. The evaluation unit withheld it." in second.press("Keep").text

    first, _ = report("glossary")
    rubric = Sentence.objects.get(masked__contains="rubric")
    assert "The rest of the comment stays." in first.press("Withhold the ticked", sentence=rubric.pk).text

    late = scene.form("lively")
    first, _ = report("lively")
    decide(scene.unit, sentences=Sentence.objects.filter(masked__contains="lively"), action="withhold")
    assert "had left the reports already" in first.press("Keep the comment").text
    assert "nothing was sent" in late.press("Send", reason="abusive").text

    point = scene.report.document["change"][0]["point"]
    for answer in ("It does say that", "Take it out"):
        scene.comments(point=point).press("This does not say that")
        scene.listing().press(answer)
    page = scene.comments(point=point).text
    assert "Disputed · The evaluation unit kept it" in page and "took it out of the point" in page
    assert "The evaluation unit withheld it" in page and "The textbook is excellent" not in page

    outcomes = Complaint.objects.order_by("created_at").values_list("outcome", flat=True)
    decided = list(outcomes.all())
    assert decided == ["withheld", "partly", "withheld", "kept", "taken_out"]
    Complaint.objects.update(outcome="")
    import_module("apps.reports.migrations.0010_outcomes_of_settled_complaints").record(apps, None)
    assert list(outcomes.all()) == decided
