"""Dates and approvals from the board and an offering's page: what is asked first, older tabs, and what is said."""

import pytest

from apps.accounts.models import AuditEntry, Role
from apps.reports import approval
from apps.reports.pages import release_board
from apps.surveys import models as m
from apps.surveys import release
from apps.surveys.admin.sheets.lists import Terms
from tests import admin_pages
from tests import factories as f
from tests.reports.pages.forms_on_pages import Page
from tests.reports.scenes import teacher, work

pytestmark = pytest.mark.usefixtures("institution")


def evaluated(*codes, ends_in=-10):
    offerings = [f.offering(code, in_term=f.term(ends_in=ends_in)) for code in codes]
    for offering in offerings:
        f.respond(f.class_group(offering), 5)
    work()
    return offerings


def board(user, **query):
    return Page.at(f.client(user), f.url("release"), query)


def own_page(user, offering):
    return Page.at(f.client(user), f.url("release_offering", offering.pk))


def open_now():
    return sorted(release.open_now(m.Offering.objects.all()).values_list("module__code", flat=True))


def test_a_terms_date_that_closes_or_opens_reports_is_asked_about_with_their_number(unit):
    *_, apart, _unapproved = evaluated("A", "B", "C", "D")
    release.set_offering_date(unit, offering=apart, day=f.day(-3))
    approval.approve_many(unit, offerings=m.Offering.objects.exclude(module__code="D"))
    logged = AuditEntry.objects.count()
    for day in ("", f.day(0), f.day(30)):
        asked = board(unit.user).press("Save the date", day=day)
        assert "This closes the released reports of 2 offerings" in asked.text
        asked.follow("Leave the date as it is")
    assert (open_now(), f.term().reexams_end, AuditEntry.objects.count()) == (["A", "B", "C"], f.day(-10), logged)

    said = asked.press("Save and close").text
    assert "The reports of 2 offerings are closed." in said and "1 offering keeps a date of its own." in said
    assert open_now() == ["C"]
    assert "The date is saved." in board(unit.user).press("Save the date", day=f.day(20)).text
    asked = board(unit.user).press("Save the date", day=f.day(-1))
    assert "This opens the approved reports of 2 offerings" in asked.text

    approval.approve_many(unit, offerings=m.Offering.objects.filter(module__code="D"))
    asked = asked.press("Save and open")
    assert "reports of 3 offerings" in asked.text and open_now() == ["C"]
    assert "The reports of 3 offerings are open now." in asked.press("Save and open").text


def test_removing_an_offerings_own_date_asks_before_the_terms_date_opens_it(unit):
    [offering] = evaluated("A")
    own_page(unit.user, offering).press("Save the date", day=f.day(5))
    assert "1 opens after its date." in own_page(unit.user, offering).press("Approve").text
    asked = own_page(unit.user, offering).press("Save the date", day="")
    assert "This opens the approved reports of 1 offering" in asked.text and not open_now()
    assert "The date is removed." in asked.press("Save and open").text and open_now() == ["A"]


def test_a_date_from_an_older_tab_leaves_a_colleagues_date(unit, una):
    f.term(ends_in=5)
    older = board(una)
    board(unit.user).press("Save the date", day=f.day(40))
    assert "the change stands" in older.press("Save the date").text
    assert "changed after you opened the page" in older.press("Save the date", day=f.day(-1)).text
    assert "Check the year" in board(una).press("Save the date", day="0202-01-01").text
    assert f.term().reexams_end == f.day(40)


def test_one_who_teaches_in_an_undated_term_is_told_what_their_date_did():
    own, _other = (f.offering(in_term=f.term(ends_in=None)) for _ in range(2))
    uma = teacher("Uma Castellane", Role.UNIT)
    f.class_group(own, uma)
    assert "as their own: 1." in board(uma.user).press("Save the date", day=f.day(3)).text
    again = board(uma.user).press("Save the date", day=f.day(9)).text
    assert "as their own: 0." in again and "1 offering keeps a date" in again and "The date is saved" not in again


def test_neither_the_admin_nor_a_sheet_can_set_a_date(una):
    offering = f.offering()
    for row in (offering, offering.term):
        form = f.client(una).get(admin_pages.route(type(row), "change", row.pk)).context["adminform"].form
        assert "reexams_end" not in form.fields
    assert "reexams_end" not in Terms.fields


def test_an_older_tab_approves_nothing_that_it_did_not_show(unit, una):
    same, grown, redated, withdrawn = evaluated("A", "B", "C", "D")
    release.set_offering_date(unit, offering=redated, day=f.day(9))
    older, offerings_page = board(una), own_page(una, grown)
    f.respond(grown.classes.get(), 5)
    release.set_offering_date(unit, offering=redated, day=None)
    approval.approve(unit, offering=withdrawn)
    approval.withdraw(unit, offering=withdrawn)
    evaluated("E")

    said = older.press("Approve all 4").text
    assert "1 offering is approved. 1 is open to its readers now." in said
    assert said.count("changed after you opened the page") == 3 and "Its reports were withdrawn." in said
    assert "changed after you opened the page" in offerings_page.press("Approve").text
    assert "It is approved already" in older.press("Approve the ticked", offering=same.pk).text
    assert open_now() == ["A"]


def test_an_archive_releases_only_what_its_page_counted(una):
    evaluated("A")
    older = board(una)
    evaluated("B")
    assert "out of date" in older.press("Release the archive").text
    page = board(una)
    assert "2 offerings are being archived." in page.press("Release the archive").text
    work()
    assert "No offering of this year is left" in older.press("Release the archive").text


def test_withdrawing_and_analysing_say_when_there_was_nothing_to_do(unit, una):
    [offering] = evaluated("A")
    approval.approve(unit, offering=offering)
    first, second = own_page(una, offering), own_page(una, offering)
    assert "The reports are withdrawn. Approve again" in first.press("Withdraw the reports").text
    assert "were withdrawn already" in second.press("Withdraw the reports").text
    assert "Too few responses are left" in first.press("Withdraw for good").text
    assert "was withdrawn already" in second.press("Withdraw for good").text
    rerun = f.client(una).post(f.url("release_change_term", offering.term_id), {"action": "rerun"}, follow=True)
    assert "No analysis of this term is out of date" in rerun.text


def test_ticks_outlive_paging_searching_and_filtering_and_are_all_in_view(una, monkeypatch):
    monkeypatch.setattr(release_board, "PAGE_SIZE", 1)
    first, second, _third = evaluated("AAA", "BBB", "CCC")
    page = board(una).press("Next", offering=first.pk)
    assert "Also ticked" in page.text and "Page 2 of 3" in page.text
    page = page.press("Show", q="ccc", offering=[first.pk, second.pk]).press("Ready to approve")
    assert "Approve the 1 that is ready" in page.text
    page = page.follow("Module CCC").follow("← Release").press("Approve the ticked")
    assert open_now() == ["AAA", "BBB"]
    assert page.response.wsgi_request.GET.dict() == {"q": "ccc", "status": "ready"}
