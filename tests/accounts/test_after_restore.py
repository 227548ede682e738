"""An institution between a restore and its unit's confirmation."""

from datetime import UTC, datetime
from uuid import uuid4

import pytest
from django.core import mail

from apps.accounts import after_restore
from apps.accounts.access import access_for
from apps.accounts.models import AuditEntry, Membership, within
from apps.jobs import queue
from apps.operations import doctor, invitations
from apps.reports.access import visible_reports
from apps.reports.models import Report
from apps.reports.pages import release_board
from apps.surveys import gate
from apps.surveys.models import Programme
from tests import admin_pages as pages
from tests import factories as f
from tests.browser import log_in, serious_violations
from tests.reports.scenes import approve, teacher, work
from tests.walker import addresses

pytestmark = pytest.mark.usefixtures("institution")
MADE = datetime(2025, 6, 30, 22, 30, tzinfo=UTC)


def shut():
    after_restore.restored(MADE, shut=True)


def confirm(user):
    response = f.client(user).post("/north/restored/", {"repeated": "on"})
    access_for(user).institution.refresh_from_db()
    return response


def released_class(*roles):
    tutor = teacher("Helen Quimby", *roles)
    group = f.class_group(f.offering(), tutor)
    f.respond(group, 6)
    return tutor.user, group.offering, approve(group.offering)


def test_every_route_tells_a_tutor_and_director_only_that_it_is_shut():
    user = f.member("tutor", "director", directs=f.programme())
    browser, script = f.client(user), f.api_client(user)
    shut()
    listed = [at for _, at in addresses("north", lambda route, argument: [0 if argument == "ref" else uuid4()])]
    answers = [browser.get(at) for at in listed if at.startswith("/north/")]
    assert {(answer.status_code, answer.templates[0].name) for answer in answers} == {(403, "accounts/shut.html")}
    assert {script.get(at).status_code for at in listed if at.startswith("/api/v1/north/")} == {404}
    assert "restored from a backup" in script.get("/api/v1/north/reports/").json()["detail"]


def test_outsiders_learn_nothing_of_it_and_other_institutions_stay_open():
    tutor = f.member("tutor")
    with within(f.institution("south")):
        Membership.objects.create(user=tutor, role="tutor")
        outsider = f.member("unit")
    shut()
    assert f.client(outsider).get("/north/restored/").status_code == 404
    assert f.client(tutor).get("/south/mine/").status_code == 200


@pytest.mark.parametrize("role", ["admin", "unit"])
def test_another_role_gives_a_reader_nothing_of_their_own_until_the_unit_confirms(role):
    user, offering, unit = released_class("director", role)
    user.directorships.create(programme=f.programme())
    before = set(visible_reports(access_for(user)))
    report = next(report for report in before if report.offering == offering)
    script = f.api_client(user)
    shut()
    assert not visible_reports(access_for(user))
    assert not any(gate.cells(access_for(user), audience) for audience in gate.Audience)
    assert script.get(f.url("api_report_pdf", report.pk)).status_code == 404
    page = f.client(user).get(f.url("report", report.pk))
    assert page.status_code == 404 and "restored from a backup" in page.text
    assert f.client(unit.user).get(f.url("report", report.pk)).status_code == 200
    confirm(unit.user)
    assert set(visible_reports(access_for(user))) == before


def test_the_unit_is_told_the_date_in_its_own_zone_and_must_tick_that_it_has_repeated_the_rest(institution):
    institution.time_zone = "Europe/Athens"
    institution.save()
    una, tom = f.member("unit", name="una"), f.member("tutor")
    shut()
    assert "July 1, 2025, 1:30 a.m. (Europe/Athens)" in f.client(una).get("/north/", follow=True).text
    assert f.client(una).post("/north/restored/").context["form"].errors
    for other in (tom, f.member("admin")):
        confirm(other)
        assert institution.is_shut
    confirm(una), confirm(una)
    assert f.client(tom).get("/north/mine/").status_code == 200
    logged = AuditEntry.objects.filter(action__startswith="restore.").order_by("at")
    assert list(logged.values_list("actor", "action", "subject")) == [
        ("", "restore.shut", "2025-06-30 22:30 UTC"),
        ("una", "restore.reopen", "2025-06-30 22:30 UTC"),
    ]


@pytest.mark.parametrize("again", [True, False])
def test_a_backup_of_a_shut_institution_comes_back_shut_with_the_earlier_date(institution, again):
    shut()
    after_restore.restored(MADE.replace(year=2026), shut=again)
    institution.refresh_from_db()
    assert institution.restored_from == MADE


def test_with_nobody_in_the_unit_the_administrator_and_the_operator_are_told_to_appoint_someone():
    assert doctor.shut_institutions().grade == "ok"
    shut()
    admin = f.client(f.member("admin"))
    assert "/north/restored/" in admin.get("/north/admin/").text
    assert "it has no member" in admin.get("/north/restored/").text
    grade, text = doctor.shut_institutions()
    assert grade == "PROBLEM" and "gnomi set_role north ADDRESS unit" in text
    f.member("unit")
    assert doctor.shut_institutions().grade == "note"


def test_news_of_a_release_waits_for_the_reopening_and_the_unit_still_sees_who_will_read_it():
    shut()
    user, offering, unit = released_class()
    assert not mail.outbox
    assert release_board.by_reader(offering, Report.objects.all())[0].has_account
    confirm(unit.user)
    queue.enqueue(queue.REFRESH)
    work()
    assert [message.to for message in mail.outbox] == [[user.email]]


def test_nobody_who_is_shut_out_is_invited():
    ada, tom, una = f.member("admin"), f.member("tutor"), f.member("unit")
    invitations.request(access_for(ada), [tom.pk, una.pk])
    shut()
    assert "No invitation was sent" in pages.act(ada, "invite", tom.memberships.get())
    work()
    assert [message.to for message in mail.outbox] == [[una.email]]
    assert tom.memberships.get().invited_at is None


def test_a_suspended_director_cannot_use_the_time_to_widen_their_view(institution):
    mine, other = f.programme(), f.offering(programmes=[]).module
    dan = f.member("admin", "director", directs=mine)
    shut()
    assert "as a director" in pages.change(dan, other, programmes=list(Programme.objects.all()))
    pages.change(dan, institution, time_zone="Pacific/Kiritimati")
    institution.refresh_from_db()
    assert (institution.time_zone, institution.is_shut) == ("UTC", True)


def test_in_a_browser_a_tutor_waits_and_the_unit_reopens(page):
    f.member("tutor", name="tom"), f.member("unit", name="una")
    shut()
    log_in(page, "tom")
    assert page.inner_text("h1") == "Closed for now" and not serious_violations(page)
    log_in(page, "una")
    assert not serious_violations(page)
    page.check("[name=repeated]")
    with page.expect_navigation():
        page.click("text=Reopen to tutors and directors")
    assert "open to tutors and directors again" in page.inner_text("main")
