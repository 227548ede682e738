import pytest
from django.test import Client

from tests import factories as f

ENCODED = "application/x-www-form-urlencoded"


def test_neither_a_password_nor_another_sites_words_are_shown_back(institution):
    def send(referer):
        body = "name=some+words&old_password=a+secret+phrase&shown=a+secret+too"
        return Client().post(f.url("account"), body, ENCODED, headers={"Referer": referer}).text

    ours, theirs = send("http://testserver/north/account/"), send("https://elsewhere.example/")
    assert "some words" in ours and "secret" not in ours
    assert "some words" not in theirs and "elsewhere" not in theirs


def test_a_part_that_reloads_itself_after_the_login_expired_leads_to_the_login_and_back_to_its_page(institution):
    headers = {"HX-Request": "true", "HX-Current-URL": "http://testserver/north/overview/"}
    reply = Client().get(f.url("overview_jobs"), headers=headers)
    assert reply["HX-Redirect"] == "/accounts/login/?next=http%3A//testserver/north/overview/"


def test_reloading_the_page_of_a_new_token_makes_no_second_one(ada):
    client = f.client(ada)
    assert client.post(f.url("account"), {"name": "Script"}).context["new_token"]
    assert not client.post(f.url("account"), {"name": "Script"}).context["new_token"]


@pytest.mark.parametrize(
    ("cookie", "origin", "cause"),
    [
        ("", "http://testserver", "sent no cookie"),
        ("a" * 32, "https://elsewhere.example", "did not come from"),
        ("a" * 32, "http://testserver", "before your last login"),
    ],
)
def test_a_form_that_fails_the_check_of_its_origin_is_told_the_cause(db, cookie, origin, cause):
    headers = {"Origin": origin} | ({"Cookie": f"csrftoken={cookie}"} if cookie else {})
    reply = Client(enforce_csrf_checks=True).post(
        "/accounts/login/", {"csrfmiddlewaretoken": "b" * 32}, headers=headers
    )
    assert reply.status_code == 403 and cause in reply.text
