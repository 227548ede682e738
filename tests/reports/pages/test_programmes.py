import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from apps.accounts.models import Role
from apps.accounts.tokens import issue_token
from apps.jobs import queue
from apps.jobs.models import Job
from apps.reports.comparisons.kinds import KINDS
from apps.reports.models import Action, Reply
from apps.surveys import models as m
from tests import factories as f
from tests.pdfs import pdf_text
from tests.reports.comparisons import history_scenes
from tests.reports.scenes import ask_choices


def fallen(code="A", **options):
    history_scenes.taught(
        code, 2022, history_scenes.rated([5, 4, 5] * 3, q4="positive|Forum|The forum was lively"), **options
    )
    offering = history_scenes.taught(
        code,
        2023,
        history_scenes.rated([1, 2, 2] * 3, q7=2, q4="negative|Workload|=There was <b>too</b> much"),
        **options,
    )
    history_scenes.analyse()
    return offering


def test_each_director_lands_on_what_they_direct(institution):
    module = fallen().module
    fallen("B", programmes=[f.programme("P2")])
    for directed, route in (
        (f.programme(), "programme"),
        (f.programme().school, "programme"),
        (module, "module_history"),
    ):
        landed = f.client(history_scenes.director(directed)).get(f.url("home"), follow=True)
        assert landed.redirect_chain[-1][0] == f"{f.url(route)}?of={directed.pk}"
    assert "No module is assigned" in f.client(f.member(Role.DIRECTOR)).get(f.url("home"), follow=True).text


@pytest.mark.slow
def test_page_pdf_spreadsheet_and_api_of_every_comparison_agree(institution):
    ask_choices()
    module, reader = fallen().module, history_scenes.director()
    client, token = f.client(reader), issue_token(user=reader, name="test")
    expected = {
        "aspects": ("100%", 1.0),
        "points": ("100%", 1.0),
        "choices": ("100%", 1.0),
        "sentences": ("=There was", "=There was <b>too</b> much"),
    }
    Action.objects.create(module=module, year=f.term(2022).year, text="Less work", owner="Ann", due=f.day(-1))
    for key, kind in KINDS.items():
        query = {"of": module.pk} if key == "history" else {}
        shown, exact = expected.get(key, ("1.67", 15 / 9))
        page, paper, book = (client.get(f.url(kind.route), query | {"as": form}) for form in ("", "pdf", "xlsx"))
        api = Client().get(f.url("api_comparisons"), query | {"kind": key}, headers={"Authorization": f"Token {token}"})
        text = pdf_text(paper.content)
        cells = [cell for rows in history_scenes.sheets(book).values() for row in rows for cell in row]

        assert shown in page.text
        assert "<b>too" not in page.text
        assert all(words in text for words in (shown, institution.name, "How these figures were made")), key
        assert any(cell == exact or (isinstance(cell, float) and f"{cell:.9f}" == f"{15 / 9:.9f}") for cell in cells)
        assert str(exact) in api.text


def test_a_modules_page_says_why_it_fell_with_the_tutors_response(institution):
    ann = f.tutor("Ann Ash")
    offering = fallen(tutor=ann)
    Reply.objects.create(class_group=offering.classes.get(), tutor=ann, text="I will drop one assignment.")

    page = f.client(history_scenes.director()).get(f.url("module_history"), {"of": offering.module.pk}).text

    why = page.partition("Why did it fall?")[2].partition("Praise that faded")[0]
    assert all(words in why for words in ("Complaints that grew", "The workload is too heavy", "0% → 100%", "much"))
    assert all(words in page for words in ("4.67 → 1.67", "9 of 9 students", "I will drop one assignment."))


@pytest.mark.slow
def test_no_pages_queries_grow_with_its_modules(institution):
    module = fallen(tutor=f.tutor("Ann Ash")).module
    fallen("B", programmes=[f.programme("P2")])
    history_scenes.taught("W", 2023, 5, approve=False)
    client = f.client(f.member(Role.UNIT))

    def act():
        for one in m.Module.objects.all():
            Action.objects.create(module=one, year=f.term(2022).year, text="Less work", owner="Ann", due=f.day(1))

    def counts():
        found = {}
        for route in ("overview", *(kind.route for kind in KINDS.values())):
            with CaptureQueriesContext(connection) as queries:
                answer = client.get(f.url(route), {"of": module.pk} if route == "module_history" else {})
            assert answer.status_code == 200
            found[route] = len(queries)
        return found

    act()
    few = counts()
    for code in "CDE":
        fallen(code, programmes=[f.programme(code)])
    for code in "XY":
        history_scenes.taught(code, 2023, 5, approve=False)
        fallen(f"{code}2")
    act()
    assert counts() == few


def test_an_empty_institution_is_told_the_first_steps(institution):
    client = f.client(f.member(Role.UNIT))
    assert "First steps" in client.get(f.url("overview")).text
    for key, kind in KINDS.items():
        if key != "history":
            assert "There are no results here yet" in client.get(f.url(kind.route)).text


def test_the_overview_shows_what_waits_and_retries_and_cancels_jobs(institution):
    history_scenes.taught("A", 2023, history_scenes.rated([3] * 6, q4="negative|Workload|flagged words"), approve=False)
    history_scenes.analyse()
    failed, waiting = queue.enqueue("build", items=[]), queue.enqueue("topic_study", study="MARKER")
    Job.objects.filter(pk=failed.pk).update(state="failed", errors={"en": "The disk is full."})
    queue.enqueue("try_sentence", text="MARKER")
    client = f.client(f.member(Role.UNIT))

    page = client.get(f.url("overview")).text

    assert all(
        words in page for words in ("6 sentences to review", "The disk is full.", "Running a topic study", "20%")
    )
    assert "MARKER" not in page
    for job, action, state in ((failed, "retry", "queued"), (waiting, "cancel", "cancelled")):
        client.post(f.url("change_job", job.pk), {"action": action})
        job.refresh_from_db()
        assert job.state == state
        assert "nothing was changed" in client.post(f.url("change_job", job.pk), {"action": action}, follow=True).text
