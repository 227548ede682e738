"""Most drafts are composed when they are opened or approved, and nobody can tell."""

import re
from io import BytesIO
from zipfile import ZipFile

import pytest

from apps.accounts.models import Role
from apps.jobs import queue
from apps.jobs.models import Job
from apps.nlp.models import Sentence
from apps.nlp.review.decisions import decide
from apps.nlp.sentences import note_redaction
from apps.reports import approval, downloads, jobs, pdf, readiness
from apps.reports.access import open_report
from apps.reports.documents import outlines, redaction
from apps.reports.models import Build, CachedPdf, Report
from apps.reports.pages.to_do import to_do
from apps.surveys import cells
from apps.surveys.models import Module, Offering
from tests import factories as f
from tests.jobs.worker import drain
from tests.reports.scenes import approve, talkative, teacher, work

pytestmark = pytest.mark.usefixtures("institution")


def opened(unit, **filters):
    return {one.series: open_report(unit, one.pk).document for one in Report.objects.filter(**filters)}


def statuses():
    return sorted((one.status, *one.blockers.values()) for one in readiness.standings(Offering.objects.all()))


def test_an_outline_opens_as_the_draft_that_is_composed_ahead_and_is_issued_as_it_was_shown(monkeypatch):
    offering, unit = f.offering(), f.access(Role.UNIT)
    f.respond(f.class_group(offering, teacher("Helen Quimby"), teacher("Omar Vantongeren")), talkative())
    f.respond(f.class_group(offering, f.tutor("Ines Okonjo")), talkative(3))
    work()
    assert set(Report.objects.values_list("outline", flat=True)) == {True}
    assert "video" not in str(list(Report.objects.values_list("document")))
    shown = opened(unit)
    assert {document["scope"] for document in shown.values()} == {"class", "module", "programme", "institution"}

    with monkeypatch.context() as patch:
        patch.setattr(outlines, "MOST_ANSWERS", 19)
        Build.objects.all().delete()
        cells.touch([])
        work()
    assert not Report.objects.filter(outline=True)
    assert opened(unit) == shown

    cells.touch([offering.pk])
    approve(offering, by=unit)
    issued = opened(unit, offering=offering, state="issued", outline=False)
    assert issued == {key: one for key, one in shown.items() if one["audience"] != "unit"}


def test_an_outline_loses_what_is_withheld_at_once_and_leaves_no_copy(monkeypatch):
    group, unit = f.class_group(), f.access(Role.UNIT)
    f.respond(group, talkative())
    work()
    monkeypatch.setattr(pdf, "render", lambda template, context: b"%PDF")
    report = Report.objects.get(scope="class", audience="unit")
    assert downloads.pdf_of(open_report(unit, report.pk)) and not CachedPdf.objects.all()
    assert "textbook" in str(opened(unit))
    decide(unit, sentences=Sentence.objects.filter(masked__contains="textbook"), action="withhold", reason="other")
    assert "textbook" not in str(opened(unit))


def test_an_outline_is_composed_from_no_cell_that_came_after_it(monkeypatch):
    tutor = teacher("Helen Quimby", Role.UNIT)
    group, unit = f.class_group(), f.access(Role.UNIT)
    f.respond(group, 6)
    work()
    f.respond(f.class_group(None, tutor), 7)
    f.respond(f.class_group(group.offering), 8)

    programme = Report.objects.get(scope="programme")
    assert f.api_client(tutor.user).get(f.url("api_report", programme.pk)).json()["responses"] == 6
    module = Report.objects.get(scope="module", audience="unit")
    assert "being brought up to date" in f.client(unit.user).get(f.url("report", module.pk)).text
    files = ZipFile(BytesIO(b"".join(downloads.zipped(unit, [module.pk], "en"))))
    assert [b"up to date" in files.read(name) for name in files.namelist()] == [True]
    work()
    assert open_report(unit, module.pk).document["responses"] == 14


def test_the_units_outlines_still_open_once_gnomi_has_other_models_and_name_those_that_made_them():
    f.respond(group := f.class_group(), talkative(5))
    unit = approve(group.offering)
    before = opened(unit, outline=True)
    Sentence.objects.update(analysed_with="earlier")
    for document in before.values():
        document["method"] |= {"encoder": "", "heads": "earlier"}
    assert opened(unit, outline=True) == before != {}


@pytest.mark.postgresql
def test_many_offerings_are_approved_by_jobs_but_none_that_changes_meanwhile(monkeypatch):
    groups, unit = [f.class_group() for _ in range(4)], f.member(Role.UNIT)
    for group in groups:
        f.respond(group, 6)
    work()
    monkeypatch.setattr(approval, "AT_ONCE", 120)
    change = f.url("release_change_term", f.term().pk)
    page = f.client(unit).post(change, {"action": "approve_ready"}, follow=True).text
    assert "4 offerings are being approved." in page and "It is being approved." not in page
    assert statuses() == [("approving", "It is being approved.")] * 4
    assert Job.objects.filter(kind="approve").count() == 2

    f.respond(groups[0], 1)
    Offering.objects.filter(pk=groups[1].offering_id).update(reexams_end=f.day(-1))
    drain()
    told = f.client(unit).get(f.url("overview")).text
    assert sum(map(int, re.findall(r"and were not approved: (\d)", told))) == 2
    assert statuses() == [("ready",)] * 2 + [("released",)] * 2
    assert {one.pk for one in Offering.objects.exclude(approved_at=None)} == {g.offering_id for g in groups[2:]}


def test_an_approval_that_waits_is_not_done_for_one_who_has_left_the_unit():
    f.respond(f.class_group(), 6)
    work()
    unit = f.access(Role.UNIT)
    assert approval.approve_soon(unit, offerings=Offering.objects.all())[0] == 1
    unit.user.memberships.all().delete()
    drain()
    assert statuses() == [("ready",)]


def test_a_second_approval_that_waits_is_not_asked_for_again_and_says_so_if_it_is_not_done():
    f.respond(group := f.class_group(), 6)
    unit = approve(group.offering)
    Module.objects.update(name="Another name")
    cells.touch([])
    work()
    assert to_do(unit)["changed"] == [group.offering]
    approval.approve_soon(unit, offerings=Offering.objects.all())
    assert to_do(unit)["changed"] == []
    assert "?for=reports" in f.client(unit.user).get(f.url("release_offering", group.offering_id)).text
    unit.user.memberships.all().delete()
    drain()
    assert "were not approved: 1" in Job.objects.get(kind="approve").error


def test_an_approval_that_is_cancelled_as_it_runs_releases_nothing(monkeypatch):
    f.respond(f.class_group(), 6)
    work()
    approval.approve_soon(f.access(Role.UNIT), offerings=Offering.objects.all())
    monkeypatch.setattr(approval, "approve_text", lambda _: queue.cancel(Job.objects.get(kind="approve")))
    work()
    assert not Offering.objects.exclude(approved_at=None) and not Report.objects.exclude(state="draft")


def test_a_sweep_of_many_stored_reports_goes_on_as_long_work(monkeypatch):
    f.respond(group := f.class_group(), 6)
    approve(group.offering)
    monkeypatch.setattr(jobs, "FEW_REPORTS", 2)
    note_redaction()
    jobs.plan_redaction()
    work()
    assert list(Job.objects.filter(kind="redact").order_by("created_at").values_list("short", flat=True)) == [
        True,
        False,
    ]
    assert not redaction.unchecked()
