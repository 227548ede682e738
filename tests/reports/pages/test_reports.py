"""The report's pages and exports, the tutor's pages and the release board, through requests."""

import io
from zipfile import ZipFile

import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.accounts.models import AuditEntry, Role
from apps.reports.models import Complaint, Report
from apps.surveys.models import Question
from tests import factories as f
from tests.reports.scenes import approve, talkative, teacher, work

pytestmark = pytest.mark.usefixtures("institution")


@pytest.fixture
def released():
    tutor = teacher("Helen Quimby")
    group = f.class_group(None, tutor)
    f.respond(group, [*talkative(), {4: "The <script>alert(1)</script> exercises were useful."}])
    unit = approve(group.offering)
    return f.client(tutor.user), Report.objects.get(audience="tutor"), f.client(unit.user)


def test_a_report_opens_with_what_to_keep_and_change_and_shows_comments_as_text(released):
    browser, report, _ = released
    page = browser.get(f.url("report", report.pk)).text
    assert page.index("What to keep") < page.index("What to change") < page.index("<h2>Ratings")
    table = browser.get(f.url("report_comments", report.pk)).text
    assert "&lt;script&gt;" in table
    assert "<script>alert" not in page + table


def test_comments_can_be_searched_in_any_case_and_filtered_by_theme(released):
    browser, report, _ = released

    def found(**wanted):
        rows = browser.get(f.url("report_comments", report.pk), wanted).context["page"]
        return [sentence["text"] for row in rows for sentence in row["sentences"] if sentence["clauses"]]

    assert sorted(found(q="FÓRUM")) == ["A helpful and friendly forum.", "The forum was lively and helpful."]
    assert found(q="forum", question="1") == []
    assert len(found(theme="keep-0")) == report.document["keep"][0]["students"]


def test_a_tutors_response_reaches_the_director_but_no_colleague(released):
    browser, report, _ = released
    browser.post(f.url("report_reply", report.pk), {"text": "I will move the deadlines."})
    director = f.client(f.member(Role.DIRECTOR, directs=f.programme()))
    theirs, summary = (Report.objects.get(scope="module", audience=a) for a in ("director", "colleagues"))
    assert "I will move the deadlines." in director.get(f.url("report", theirs.pk)).text
    assert "I will move" not in browser.get(f.url("report", summary.pk)).text
    assert browser.post(f.url("report_reply", summary.pk), {"text": "x"}).status_code == 404


def test_a_reported_comment_stays_until_the_unit_withholds_it(released):
    browser, report, unit = released
    ref = next(ref for ref, entry in enumerate(report.document["sentences"]) if "textbook" in entry["text"])
    browser.post(f.url("report_complain", report.pk, ref), {"reason": "misfiled"})
    assert "textbook" in browser.get(f.url("report_comments", report.pk)).text
    assert "The textbook is excellent." in unit.get(f.url("complaints")).text
    unit.post(
        f.url("settle_complaint", Complaint.objects.get().pk),
        {"action": "withhold", "sentence": Complaint.objects.get().answer.sentences.get().pk},
    )
    assert "textbook" not in browser.get(f.url("report_comments", report.pk)).text


def test_a_cell_that_begins_like_a_formula_stays_text_and_the_export_is_logged():
    group = f.class_group()
    f.respond(group, 5)
    Question.objects.filter(number=2).update(text="=SUM(A1:A9)")
    work()
    report = Report.objects.get(audience="unit", scope="class")
    content = f.client(f.member(Role.UNIT)).get(f.url("report_spreadsheet", report.pk)).content
    cell = openpyxl.load_workbook(io.BytesIO(content))["Questions"]["A3"]
    assert (cell.value, cell.data_type) == ("=SUM(A1:A9)", "s")
    assert AuditEntry.objects.filter(action="export.spreadsheet").exists()


def test_the_unit_downloads_a_whole_term():
    f.respond(f.class_group(), 5)
    work()
    response = f.client(f.member(Role.UNIT)).get(f.url("term_zip", f.term().pk))
    archive = ZipFile(io.BytesIO(b"".join(response.streaming_content)))
    pdfs = [name for name in archive.namelist() if name.endswith(".pdf")]
    assert sorted(name.split("/")[0] for name in pdfs) == ["class", "institution", "module", "programme"]
    assert all(archive.read(name).startswith(b"%PDF") for name in pdfs)


def test_a_tutor_is_told_the_date_or_that_the_class_was_too_small_but_not_before_the_date():
    tutor = teacher("Helen Quimby")
    f.respond(f.class_group(f.offering(in_term=f.term(2025, ends_in=30)), tutor), 2)
    browser = f.client(tutor.user)
    page = browser.get(f.url("my_modules")).text
    assert f"{f.day(30).day}, {f.day(30).year}" in page
    assert "Too few responses" not in page
    f.respond(f.class_group(None, tutor), 2)
    assert "Too few responses" in browser.get(f.url("my_modules")).text


def test_the_board_dates_a_term_and_approves_what_is_ready():
    term = f.term(ends_in=None)
    for size in (6, 7, 2):
        f.respond(f.class_group(f.offering(in_term=term)), size)
    work()
    browser, change = f.client(f.member(Role.UNIT)), f.url("release_change_term", term.pk)

    def counts():
        return {status: n for status, n in browser.get(f.url("release")).context["counts"] if n}

    assert counts() == {"blocked": 3}
    assert browser.post(change, {"action": "date", "day": "01/02/2020"}).status_code == 400
    browser.post(change, {"action": "date", "day": f.day(-1).isoformat()})
    assert counts() == {"ready": 2, "blocked": 1}
    browser.post(change, {"action": "approve_ready"})
    assert counts() == {"released": 2, "blocked": 1}


def test_the_preview_is_the_very_report_that_the_tutor_gets():
    tutor = teacher("Helen Quimby")
    group = f.class_group(None, tutor)
    f.respond(group, 6)
    work()
    readers = f.client(f.member(Role.UNIT)).get(f.url("release_offering", group.offering_id)).context["readers"]
    approve(group.offering)
    (entry,) = f.client(tutor.user).get(f.url("my_modules")).context["entries"]
    assert set(readers[0].reports) == {entry.report, entry.summary}


@pytest.mark.parametrize("route", ["release", "reports", "my_modules", "my_history"])
def test_a_pages_queries_do_not_grow_with_the_modules(route):
    tutor = teacher("Helen Quimby")
    browser = f.client(tutor.user if route.startswith("my") else f.member(Role.UNIT))
    queries = []
    for more in (1, 3):
        groups = [f.class_group(None, tutor) for _ in range(more)]
        for group in groups:
            f.respond(group, 5)
        approve(*(group.offering for group in groups))
        with CaptureQueriesContext(connection) as captured:
            assert groups[0].offering.module.code in browser.get(f.url(route)).text
        queries.append(len(captured))
    assert queries[0] == queries[1]


def test_a_disputed_sentence_reaches_the_unit_once_and_leaves_its_point_if_the_unit_agrees(released):
    browser, report, _ = released
    point, unit = report.document["keep"][0], f.client(f.member(Role.UNIT))
    query = f"?point={point['point']}"
    for _ in range(2):
        page = browser.post(f.url("report_dispute", report.pk, point["refs"][0]) + query, follow=True)
    assert page.text.count("Sent to the evaluation unit") == 1
    other = next(ref for ref in range(99) if ref not in point["refs"])
    assert browser.post(f.url("report_dispute", report.pk, other) + query).status_code == 404

    ((complaint, _sentences, disputed),) = unit.get(f.url("complaints")).context["rows"]
    assert disputed["label"] == point["label"]
    unit.post(f.url("settle_complaint", complaint.pk), {"action": "take_out"})
    assert "decided already" in unit.post(f.url("settle_complaint", complaint.pk), {"action": "keep"}, follow=True).text
    page = browser.get(f.url("report_comments", report.pk) + query)
    assert page.context["theme"]["students"] == page.context["page"].paginator.count == point["students"] - 1


def test_every_comment_is_under_a_point_or_among_those_that_make_none(released):
    browser, report, _ = released

    def found(**wanted):
        rows = browser.get(f.url("report_comments", report.pk), wanted).context["page"]
        return {row["sentences"][0]["ref"] for row in rows if row["sentences"][0]["used"]}

    covered = set().union(*(found(point=one["point"]) for one in report.document["keep"] + report.document["change"]))
    assert covered and found(uncovered=1) == found() - covered != set()
