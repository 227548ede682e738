"""Statuses and empty states are true for each role, and responses that have gone leave no trace in them."""

import pytest

from apps.accounts.access import access_for
from apps.accounts.models import Role
from apps.nlp.models import Sentence
from apps.reports import approval, complaints, readiness
from apps.reports.models import Complaint, Report
from apps.reports.pages import my_modules
from apps.surveys import models as m
from apps.surveys import release
from apps.surveys.responses import batches
from tests import factories as f
from tests.reports.comparisons import history_scenes
from tests.reports.pages.forms_on_pages import Page
from tests.reports.scenes import approve, teacher, work
from tests.surveys.importing.steps import imported

pytestmark = pytest.mark.usefixtures("institution")


def text(user, route, **query):
    return Page.at(f.client(user), f.url(route), query).text


def standing(offering):
    return readiness.standings(m.Offering.objects.filter(pk=offering.pk))[0]


def everything(unit, tutor):
    """What the board, the lists and My modules say."""
    work()
    board = f.client(unit.user).get(f.url("release")).context
    return {
        "term": board["term"],
        "counts": board["counts"],
        "rows": [(s.offering, s.status, s.reasons, s.responses, s.can_approve) for s in board["page"]],
        "reports": sorted(Report.objects.filter(state__in=Report.CURRENT).values_list("series", "state", "digest")),
        "mine": [(entry.group, entry.state) for entry in my_modules.entries(access_for(tutor.user))],
    }


def sheet(rows):
    return [["Module", "Term", "Class", "Tutor", "Overall satisfaction"], *rows]


def forms(group, tutor, points):
    return [[group.offering.module.code, group.offering.term.name, group.code, tutor, point] for point in points]


def test_an_undone_or_replaced_import_leaves_everything_as_it_was(unit):
    tutor, stranger = teacher("Helen Quimby"), f.tutor("Omar Vantongeren")
    released, idle = f.class_group(None, tutor), f.class_group(None, tutor)
    later = f.class_group(f.offering(in_term=f.term(2025)), tutor)
    first = forms(released, tutor.name, [1, 2, 3, 4, 5, 5])
    imported(unit, sheet(first), mapping={})
    approve(released.offering, by=unit)
    before = everything(unit, tutor)
    assert [(status, reasons) for _, status, reasons, *_ in before["rows"]] == [
        ("released", []),
        ("empty", []),
    ]
    wrong = [row for group in (released, idle, later) for row in forms(group, stranger.name, [1, 2, 3, 4, 5])]

    imported(unit, sheet(wrong), mapping={}, overlap="append")
    assert "teaching" in standing(released.offering).blockers and everything(unit, tutor) != before
    batches.undo(unit, batch=m.Batch.objects.latest("created_at"))
    assert everything(unit, tutor) == before

    imported(unit, sheet(wrong[5:]), mapping={})
    work()
    imported(unit, sheet(first), mapping={}, replaces=m.Batch.objects.latest("created_at"))
    assert everything(unit, tutor) == before
    assert not stranger.teachings.exists()


def test_a_withdrawn_group_holds_nothing_up_and_the_board_does_not_call_closed_reports_released(unit):
    tutor = teacher("Helen Quimby")
    group = f.class_group(None, tutor)
    offering, other = group.offering, f.class_group(group.offering)
    f.respond(group, [{3: 4, 4: "The textbook is excellent."}] * 5)
    f.respond(other, 5)
    approve(offering, by=unit)
    Sentence.objects.update(state="flagged")
    Complaint.objects.create(answer=m.Answer.objects.first(), user=tutor.user)

    release.withdraw_cell(unit, cell=group.cells.get())
    assert everything(unit, tutor)["mine"] == [(group, "small")]
    found = standing(offering)
    assert (found.status, found.reasons) == ("ready", ["Some of its readers have no report until you approve again."])
    assert not complaints.open_complaints(unit)

    release.withdraw_cell(unit, cell=other.cells.get())
    assert everything(unit, tutor)["mine"] == [(group, "checking")]
    assert standing(offering).status == "empty"
    f.respond(other, 5)
    work()
    assert standing(offering).status == "ready"
    approval.approve(unit, offering=offering)
    assert standing(offering).status == "released"


def test_the_unit_is_told_of_no_responses_and_a_director_cannot_tell_that_from_unreleased(una):
    history_scenes.taught("SHOWN", 2024, 6)
    history_scenes.taught("NONE", 2024, approve=False)
    history_scenes.taught("FEW", 2024, 2, approve=False)
    history_scenes.taught("WAITS", 2024, 6, approve=False)
    early = history_scenes.taught("EARLY", 2024, approve=False)
    m.Offering.objects.filter(pk=early.pk).update(reexams_end=f.day(9))
    uma = teacher("Uma Castellane", Role.UNIT)
    f.class_group(m.Offering.objects.get(module__code="NONE"), uma)

    def silent(user, kind="attention", **query):
        found = history_scenes.document(user, kind, **query)
        rows = history_scenes.by_code((found["attention"] if kind == "pack" else found)["missing"])
        return {code for code, row in rows.items() if row["coverage"].status == "silent"}

    assert silent(una) == {"NONE", "EARLY"}
    assert silent(una, "pack") == {"NONE"}
    assert silent(uma.user) == {"EARLY"}
    assert (
        silent(una, released=1)
        == silent(history_scenes.director())
        == silent(history_scenes.director(), "pack")
        == set()
    )
    assert text(history_scenes.director(), "programme").count("No released results") == 4
    assert "What you teach yourself is left out" in text(uma.user, "programme")


def test_an_empty_page_gives_each_role_its_own_reason(una):
    history_scenes.taught("A", 2023, 6)
    history_scenes.taught("A", 2024, 6, approve=False)
    history_scenes.taught("A", 2025, approve=False)
    director, waiting, idle = history_scenes.director(), f.term(2024).year_id, f.term(2025).year_id

    for route in ("programme", "class_table"):
        assert "No results are released for 2024-2025." in text(director, route, period=waiting)
        assert "No results are released for 2025-2026." in text(director, route, period=idle)
        assert "No results are released for 2024-2025." in text(una, route, period=waiting, released=1)
        assert "There are no responses for 2025-2026." in text(una, route, period=idle)
    assert "no released comments" in text(director, "point_trends")
    assert "released them" not in text(una, "point_trends")
    bare = f.programme("BARE")
    assert "No module belongs to it yet." in text(history_scenes.director(bare), "programme", of=bare.pk)
    for route in ("programme", "reports"):
        assert "No module is assigned to you" in text(f.member(Role.DIRECTOR), route)
    assert "This term has no offering" in f.client(una).get(f.url("release_term", f.term(2020).pk)).text
