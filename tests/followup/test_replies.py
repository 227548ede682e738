import pytest
from django.contrib.sessions.models import Session

from apps.reports import approval
from apps.reports.models import Reply, Report
from tests import factories as f
from tests.browser import log_in, serious_violations
from tests.reports.scenes import approve, teacher

SAVE = "text=Save the response"
TEXT = "Θα αλλάξω τις προθεσμίες.\n\nAnd the reading."


@pytest.fixture
def report(institution):
    group = f.class_group(f.offering(), teacher("Ann Quimby"))
    f.respond(group, 6)
    approve(group.offering)
    return Report.objects.get(scope="class", audience="tutor")


def saved():
    return list(Reply.objects.values_list("text", flat=True))


def test_a_line_break_counts_once_and_a_text_that_is_too_long_comes_back(report):
    client, address = f.client(report.tutor.user), f.url("report_reply", report.pk)
    longest = "ab\n" * 3333 + "c"

    def send(text):
        body = "text=" + text.replace("\n", "%0D%0A")
        return client.post(address, body, "application/x-www-form-urlencoded", headers={"Referer": "/north/"})

    assert send(longest).status_code == 302
    refused = send(longest + "d").text
    assert "it has 10001" in refused and longest + "d" in refused
    assert saved() == [longest]
    assert "only receives a form" in client.get(address).text


@pytest.mark.django_db(transaction=True)
def test_a_response_outlives_an_expired_login_another_tab_and_its_own_length(report, page):
    user, address = report.tutor.user, f.url("report", report.pk)

    def save():
        with page.expect_navigation():
            page.click(SAVE)

    log_in(page, user.username)
    page.goto(address)
    page.fill("#reply-text", TEXT)
    Session.objects.all().delete()
    save()
    assert "Your login had expired" in page.inner_text("main") and not serious_violations(page)
    page.fill("[name=username]", user.username)
    page.fill("[name=password]", f.PASSWORD)
    with page.expect_navigation():
        page.press("[name=password]", "Enter")
    assert (page.input_value("#reply-text"), saved()) == (TEXT, [])
    assert "not saved yet" in page.inner_text("#reply")

    f.client(user).post(f.url("report_reply", report.pk), {"text": "From the other tab"})
    save()
    assert (page.input_value("#reply-text"), saved()) == (TEXT, ["From the other tab"])
    assert all(words in page.inner_text("#reply") for words in ("Not saved, because", "From the other tab"))
    save()
    assert saved() == [TEXT] and not page.query_selector(".draft")

    page.fill("#reply-text", "Saved before going back")
    save()
    page.goto(f.url("account"))
    f.client(user).post(f.url("report_reply", report.pk), {"text": TEXT})
    for _step in range(2):
        page.go_back()
        assert page.input_value("#reply-text") == TEXT

    page.focus("#reply-text")
    page.keyboard.insert_text("x" * 10_000)
    page.click(SAVE)
    assert f"{10_000 + len(TEXT)} characters" in page.eval_on_selector("#reply-text", "box => box.validationMessage")
    page.reload()
    page.click("text=Discard it")
    page.reload()
    assert page.input_value("#reply-text") == TEXT

    page.fill("#reply-text", "For nobody else")
    assert "For nobody else" in page.evaluate("JSON.stringify(sessionStorage)")
    with page.expect_navigation():
        page.click("text=Log out")
    assert "For nobody else" not in page.evaluate("JSON.stringify(sessionStorage)")


@pytest.mark.parametrize("withdrawn", [False, True])
def test_a_response_and_a_link_to_a_report_that_was_approved_again_reach_its_new_version(report, unit, withdrawn):
    if withdrawn:
        approval.withdraw(unit, offering=report.offering)
        assert f.client(report.tutor.user).get(f.url("report", report.pk)).status_code == 404
    f.respond(report.class_group, 6)
    approve(report.offering)
    new = Report.objects.get(series=report.series, state="issued")
    client, address = f.client(report.tutor.user), f.url("report", new.pk)
    assert client.post(f.url("report_reply", report.pk), {"text": TEXT})["Location"] == address
    assert saved() == [TEXT]
    assert client.get(f.url("report", report.pk))["Location"] == address
    assert f.client(teacher("Bob Other").user).get(f.url("report", report.pk)).status_code == 404
