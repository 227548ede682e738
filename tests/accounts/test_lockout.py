"""Wrong passwords from many addresses, and the owner's ways in meanwhile."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import count, cycle, islice

import pytest
from django.contrib.auth.backends import ModelBackend
from django.core.management import call_command
from django.db import connection
from django.db.models import F
from django.test import Client

from apps.accounts import devices, links, lockout
from apps.accounts.models import Allowance
from tests import factories as f
from tests.walker import all_routes

WRONG, IN, REFUSED = 200, 302, 429
NEW = "seven quiet harbours"
TWICE = {"new_password1": NEW, "new_password2": NEW}
_addresses = (f"2001:db8:{number:x}::1" for number in count(1))


@pytest.fixture(autouse=True)
def ann(institution):
    return f.member("tutor", name="ann")


def log_in(name="ann", password=f.PASSWORD, browser=None, at=None):
    """From an address that was never seen before, unless one is given."""
    form = {"username": name, "password": password}
    return (browser or Client()).post("/accounts/login/", form, REMOTE_ADDR=at or next(_addresses)).status_code


def guess(times, name="ann", **where):
    return [log_in(name, "wrong", **where) for _ in range(times)]


def wait(minutes):
    Allowance.objects.update(whole_at=F("whole_at") - timedelta(minutes=minutes))


def used_browser(*names):
    browser = Client()
    for name in names:
        assert log_in(name, browser=browser) == IN
        browser.post("/accounts/logout/")
    return browser


@pytest.mark.postgresql
@pytest.mark.parametrize(
    "spellings",
    [
        ["ann", "ann@example.org", "ANN@Example.org", " ann ", "Ann", "ａｎｎ"],
        ["nobody", "Nobody", " nobody "],
        ["nobody@example.org", "NOBODY@example.org"],
    ],
)
def test_all_addresses_and_spellings_share_ten_guesses_then_one_in_two_minutes_account_or_no_account(spellings):
    assert [log_in(name, "wrong") for name in islice(cycle(spellings), 12)] == [WRONG] * 10 + [REFUSED] * 2
    assert log_in(spellings[0]) == REFUSED
    wait(2)
    assert guess(2, spellings[0]) == [WRONG, REFUSED]
    wait(24 * 60)
    assert guess(11, spellings[0]).count(WRONG) == 10


def test_right_passwords_and_empty_forms_cost_nothing_and_tell_a_guesser_nothing():
    guess(9)
    assert {log_in() for _ in range(12)} == {IN}
    assert log_in(password="") == WRONG
    assert guess(2) == [WRONG, REFUSED]


def test_one_address_cannot_spend_the_allowance_of_the_owners_new_browser():
    guess(40, at="192.0.2.1")
    assert log_in() == IN


def test_a_browser_that_was_used_before_gets_in_even_from_the_guessers_address():
    f.member("tutor", name="bob")
    shared = used_browser("ann", "bob")
    guess(5, at="192.0.2.1"), guess(10)
    assert log_in() == REFUSED
    assert log_in("ANN@example.org", browser=shared, at="192.0.2.1") == IN


def test_a_used_browser_has_five_guesses_of_its_own_and_costs_the_others_nothing():
    lost, kept = used_browser("ann"), used_browser("ann")
    assert guess(12, browser=lost) == [WRONG] * 5 + [REFUSED] * 7
    assert [log_in(browser=browser) for browser in (lost, kept, None)] == [REFUSED, IN, IN]


def test_a_cookie_of_another_account_or_an_old_password_or_made_up_counts_as_a_strangers(ann):
    f.member("tutor", name="bob")
    browsers = [used_browser("bob"), used_browser("ann")]
    for value in ("", "a-b", "..-.", "é-\0"):
        browsers.append(Client())
        browsers[-1].cookies[devices.COOKIE] = value
    ann.set_password(NEW)
    ann.save()
    guess(10)
    assert {log_in(password=NEW, browser=browser) for browser in browsers} == {REFUSED}


def test_a_password_link_lets_in_a_new_browser_which_then_stays_known(ann):
    guess(10)
    browser = Client()
    form = browser.get(links.password_link(ann), follow=True)
    assert browser.post(form.request["PATH_INFO"], TWICE, follow=True).request["PATH_INFO"] == "/north/mine/"
    assert guess(11).count(WRONG) == 10
    assert log_in(password=NEW, browser=browser) == IN


def test_the_operators_command_ends_both_kinds_of_lockout():
    guess(5, at="192.0.2.1"), guess(10)
    call_command("axes_reset_username", "Ann@example.org")
    assert log_in(at="192.0.2.1") == IN


def test_the_old_password_can_be_guessed_five_times_whatever_strangers_do(ann):
    def change(old, browser=None):
        return (browser or f.client(ann)).post("/accounts/password/", {"old_password": old, **TWICE}).status_code

    guess(10)
    assert [change("wrong") for _ in range(6)] == [WRONG] * 5 + [REFUSED]
    assert change(f.PASSWORD) == REFUSED
    wait(15)
    assert change(f.PASSWORD, browser := f.client(ann)) == IN
    guess(10)
    assert log_in(password=NEW, browser=browser) == IN


def test_no_other_route_takes_a_password():
    names = {name for name, _ in all_routes("north") if "login" in name or "password" in name}
    assert names == {"login", "password_change", "password_reset", "password_reset_confirm"}


@pytest.mark.postgresql
@pytest.mark.django_db(transaction=True)
def test_attempts_in_parallel_get_no_more_passwords_checked(monkeypatch):
    checked = []
    monkeypatch.setattr(ModelBackend, "authenticate", lambda *_, password, **__: checked.append(password))

    def attempt(at):
        try:
            return log_in(password="wrong", at=at)
        finally:
            connection.close()

    with ThreadPoolExecutor(12) as pool:
        answers = list(pool.map(attempt, list(islice(_addresses, 24))))
    assert (len(checked), answers.count(WRONG), answers.count(REFUSED)) == (10, 10, 14)


@pytest.mark.postgresql
def test_a_spent_allowance_names_nobody_and_is_forgotten_once_it_is_whole():
    guess(1, "nobody"), guess(10)
    assert "nobody" not in str(list(Allowance.objects.values()))
    wait(3)
    lockout.forget_old()
    assert Allowance.objects.count() == 1
