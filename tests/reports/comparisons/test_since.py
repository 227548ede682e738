"""A report says what changed since its tutor last taught the module."""

import pytest

from apps.accounts.models import Role
from apps.reports import approval
from apps.reports.models import Report
from apps.surveys import models as m
from tests import factories as f
from tests.pdfs import pdf_text
from tests.reports.comparisons import history_scenes
from tests.reports.scenes import approve, teacher

LATE, BOOK, HEAVY = "Feedback came far too late.", "The textbook is excellent.", "The workload is far too heavy."


def taught(year, tutor, clear, *said, code="M1"):
    """Eight students who rate the tutor about `clear`, of whom the first few write each thing."""
    rows = [{1: clear + place % 2, 2: 4, 3: 3 + place % 3} for place in range(8)]
    for row, text in zip(rows, (text for text, times in said for _ in range(times)), strict=False):
        row[4 if text == BOOK else 5] = text
    group = f.class_group(f.offering(code, in_term=f.term(year)), tutor)
    f.respond(group, rows)
    return group


def shown(user, group, audience="tutor"):
    report = Report.objects.get(class_group=group, audience=audience, state__in=Report.CURRENT)
    return f.api_client(user).get(f.url("api_report", report.pk)).json()["since"], report


@pytest.fixture
def years(institution):
    """Helen taught it in 2021 and 2023, and Omar in between."""
    helen = teacher("Helen Quimby")
    groups = [
        taught(2021, helen, 2, (LATE, 4), (BOOK, 2)),
        taught(2022, teacher("Omar Vantongeren"), 1, (HEAVY, 5)),
        taught(2023, helen, 4, (BOOK, 3), (HEAVY, 2)),
    ]
    return helen.user, groups, approve(*(group.offering for group in groups))


def test_ratings_and_points_are_set_against_the_tutors_own_last_time(years):
    helen, groups, _unit = years
    since, _report = shown(helen, groups[2])
    assert since["term"] == "2021-2022"
    assert [(one["before"], one["verdict"]) for one in since["questions"]] == [
        (2.5, "rose"),
        (4, "noise"),
        (3.875, "noise"),
    ]
    fates = {
        fate: [(one["point"], one["before"], one["students"]) for one in own] for fate, own in since["points"].items()
    }
    assert fates == {
        "came": [("workload_heavy", 0, 2)],
        "stayed": [("textbook_good", 2, 3)],
        "went": [("feedback_late", 4, 0)],
    }
    assert shown(helen, groups[0])[0] is None


def test_the_director_reads_the_same_verdict_in_the_report_and_among_the_classes(years):
    director = history_scenes.director()
    (row,) = history_scenes.document(director, "classes", measure="tutor-5")["rows"]
    total = shown(director, years[1][2], "director")[0]["dimensions"][1]
    assert (total["difference"], total["verdict"]) == (row["change"].difference, row["change"].verdict) == (2, "rose")


def test_an_earlier_report_that_is_closed_to_the_reader_is_not_drawn_on(years):
    helen, groups, unit = years
    groups[0].teachings.update(status=m.Teaching.Status.LEAVING)
    assert shown(helen, groups[2])[0] is None
    groups[0].teachings.update(status=m.Teaching.Status.CONFIRMED)
    approval.withdraw(unit, offering=groups[0].offering)
    assert shown(helen, groups[2])[0] is shown(unit.user, groups[2], "unit")[0] is None


def test_a_renamed_module_is_followed_and_an_archive_has_no_points_to_compare(unit):
    helen = teacher("Helen Quimby")
    old, new = taught(2022, helen, 2, (LATE, 4), code="OLD"), taught(2023, helen, 4, (HEAVY, 3), code="NEW")
    new.offering.module.succeeds.add(old.offering.module)
    approval.archive(unit, year=old.offering.term.year)
    approve(new.offering)
    since = shown(helen.user, new)[0]
    assert (since["questions"][0]["before"], since["points"]) == (2.5, None)


def test_page_first_pdf_page_spreadsheet_and_api_have_the_same_points_in_the_readers_language(years):
    helen, groups, _unit = years
    report, browser = shown(helen, groups[2])[1], f.client(helen)
    api = f.api_client(helen).get(f.url("api_report", report.pk)).json()
    listed = [(point["labels"]["el"], point["students"]) for point in api["keep"] + api["change"]]
    page, paper, book = (
        browser.get(f.url(route, report.pk), headers={"Accept-Language": "el"})
        for route in ("report", "report_pdf", "report_spreadsheet")
    )
    rows = list(history_scenes.sheets(book).values())[1][1:]
    assert [(row[1], row[2]) for row in rows if row[3]] == listed
    first = " ".join(pdf_text(paper.content).partition(api["ratings"]["questions"][1]["text"])[0].split())
    for label, students in listed:
        assert f"{label} {students} φοιτητές" in first
        assert label in page.text
    assert "2,50 → 4,50" in first
    assert (page.text.count(BOOK), page.text.count(HEAVY)) == (1, 1)


def test_each_question_has_a_benchmark_only_where_five_other_tutors_were_rated_on_it(institution):
    groups = [f.class_group(None, teacher(f"Tutor {name}")) for name in "ABCDEF"]
    for place, group in enumerate(groups):
        f.respond(group, [{1: 3 + place % 2, 3: 4} | ({2: 5} if place else {})] * 5)
    approve(*(group.offering for group in groups))
    report, reader = Report.objects.get(class_group=groups[1], audience="tutor"), f.member(Role.UNIT)
    rows = f.client(reader).get(f.url("report", report.pk)).context["questions"]
    assert [row["benchmark"] for row in rows] == [3.5, None, 4]


def test_a_point_is_new_if_one_student_made_it_however_often_and_a_class_is_set_against_its_namesake(institution):
    helen, groups = teacher("Helen Quimby"), {}
    for year, rows in ((2022, [{4: HEAVY, 5: HEAVY}]), (2023, [{5: HEAVY}] * 3)):
        offering = f.offering("M1", in_term=f.term(year))
        f.respond(groups.setdefault(year, f.class_group(offering, helen, code="A")), rows + [{4: BOOK}] * 5)
        f.respond(f.class_group(offering, helen, code="B"), [{5: LATE}] * 5)
    approve(*(group.offering for group in groups.values()))
    points = shown(helen.user, groups[2023])[0]["points"]
    assert ([(one["point"], one["before"]) for one in points["came"]], points["went"]) == ([("workload_heavy", 1)], [])
