import os
import re
import subprocess
import sys
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.core import mail
from django.db import IntegrityError
from django.test import Client
from django.utils import timezone

from apps.accounts import links
from apps.accounts.models import Membership, User
from tests import factories as f

pytestmark = pytest.mark.usefixtures("institution")


def log_in(name, password=f.PASSWORD, **request):
    return Client().post("/accounts/login/", {"username": name, "password": password}, **request).status_code


def set_password(link, password):
    client = Client()
    form = client.get(link, follow=True)
    return client.post(form.request["PATH_INFO"], {"new_password1": password, "new_password2": password})


@pytest.mark.parametrize("typed", ["ann", "ann@example.org", " Ann@Example.ORG "])
def test_a_member_logs_in_by_username_or_by_address_in_any_case(typed):
    f.member("tutor", name="ann")
    assert log_in(typed) == 302


def test_an_address_belongs_to_one_account():
    f.member(name="ann")
    with pytest.raises(IntegrityError):
        User.objects.create_user("other", "ANN@example.org")


def test_five_failures_lock_that_account_at_that_address_only_and_for_a_while():
    f.member("tutor", name="ann"), f.member("tutor", name="bob")
    spellings = ["ann", "ann@example.org", "ANN@example.org", "Ann@example.org", "ann"]
    assert [log_in(name, "wrong") for name in spellings] == [200, 200, 200, 200, 429]
    assert log_in("ann") == 429
    assert log_in("bob") == 302
    assert log_in("ann", REMOTE_ADDR="192.0.2.7") == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert log_in("ann") == 302


@pytest.mark.parametrize(
    ("proxies", "forwarded", "counted"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "192.0.2.9, 192.0.2.1", "192.0.2.1"),
        (2, "192.0.2.9, 192.0.2.1, 10.0.0.2", "192.0.2.1"),
        (1, "2001:db8:1:2:3:4:5:6", "2001:db8:1:2::"),
        (1, "nonsense", "127.0.0.1"),
    ],
)
def test_the_lockout_believes_only_the_operators_own_proxies(settings, proxies, forwarded, counted):
    settings.PROXY_COUNT = proxies
    log_in("ann", "wrong", headers={"X-Forwarded-For": forwarded})
    assert AccessAttempt.objects.get().ip_address == counted


def test_a_reset_link_comes_by_mail_works_once_and_ends_a_lockout(settings):
    f.member("tutor", name="ann")
    for _ in range(5):
        log_in("ann", "wrong")
    Client().post("/accounts/reset/", {"email": "ANN@example.org"}, headers={"Host": "localhost"})
    link = re.search(rf"{settings.SITE_URL}(\S+)", mail.outbox[0].body)[1]
    assert mail.outbox[0].to == ["ann@example.org"]
    assert set_password(link, "seven quiet harbours").status_code == 302
    assert log_in("ann", "seven quiet harbours") == 302
    assert "no longer works" in Client().get(link, follow=True).text


def test_the_reset_page_tells_nothing_of_who_has_an_account_and_cannot_flood_a_mailbox():
    f.member("tutor", name="ann"), f.member("tutor", name="left")
    Membership.objects.filter(user__username="left").update(active=False)
    for name in ("ann", "ann", "left", "stranger"):
        assert "on its way" in Client().post("/accounts/reset/", {"email": f"{name}@example.org"}).text
    assert [message.to for message in mail.outbox] == [["ann@example.org"]]


def test_with_no_mail_server_the_reset_page_names_the_operators_command(settings):
    settings.EMAIL_URL = ""
    assert "gnomi password_link" in Client().get("/accounts/reset/").text


@pytest.mark.parametrize("weak", ["short one", "123456789012345", "password1234", "ann@example.org"])
def test_a_weak_password_is_refused(weak):
    user = f.member("tutor", name="ann")
    assert set_password(links.password_link(user).partition("8000")[2], weak).context["form"].errors


def test_changing_a_password_logs_the_other_sessions_out():
    user = f.member("tutor")
    here, there = f.client(user), f.client(user)
    new = dict.fromkeys(("new_password1", "new_password2"), "seven quiet harbours")
    here.post("/accounts/password/", {"old_password": f.PASSWORD, **new})
    assert [client.get("/north/account/").status_code for client in (here, there)] == [200, 302]


def test_an_https_address_makes_cookies_secure_and_trusts_the_proxy():
    names = "SESSION_COOKIE_SECURE, s.CSRF_COOKIE_SECURE, s.SECURE_HSTS_SECONDS, s.SECURE_PROXY_SSL_HEADER[1]"
    command = [sys.executable, "-c", f"import config.settings.signin as s; print(s.{names}, s.PROXY_COUNT)"]
    shown = subprocess.check_output(command, env=os.environ | {"GNOMI_URL": "https://gnomi.example.org"}, text=True)
    assert shown.split() == ["True", "True", "31536000", "https", "1"]
