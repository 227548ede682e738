import pytest
from django.core.exceptions import ImproperlyConfigured

from config.settings.environment import address, env
from config.settings.mail import mail_settings
from tests.operations.processes import environment, gnomi


@pytest.mark.parametrize("value", ["$HOME", "$$2y$10$x", "${HOME}", "$SETTING", r"\$a", "a #b", "'a'", '"a'])
def test_a_value_is_taken_as_it_stands(monkeypatch, value):
    monkeypatch.setenv("SETTING", value)
    assert env.str("SETTING", "") == env.str("SETTING") == value


def test_an_empty_value_is_unset(monkeypatch):
    monkeypatch.setenv("SETTING", "")
    assert (env.int("SETTING", 8), env.bool("SETTING", True)) == (8, True)
    with pytest.raises(ImproperlyConfigured, match="Set the SETTING"):
        env.str("SETTING")


@pytest.mark.parametrize("value", ["ture", "true # passwords off", "'true'", "$DEBUG"])
def test_a_switch_that_cannot_be_read_is_not_taken_for_off(monkeypatch, value):
    monkeypatch.setenv("SETTING", value)
    with pytest.raises(ImproperlyConfigured, match="true or false"):
        env.bool("SETTING", False)


@pytest.mark.parametrize("password", ["hunter2#x", "25#hunter2", "25/hunter2", "25?hunter2", "/hunter2", "[hunter2"])
def test_a_password_that_breaks_its_url_is_refused_and_not_repeated(monkeypatch, password):
    monkeypatch.setenv("SETTING", f"smtp://gnomi:{password}@mail.example.org")
    with pytest.raises(ImproperlyConfigured, match="percent-encode") as raised:
        address("SETTING", "smtp")
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("url", ["sqlite:////srv/a@b/db", "postgres://host/db?user=a@b", "postgres://a@b:p@ss@host/db"])
def test_an_at_sign_elsewhere_is_allowed(monkeypatch, url):
    monkeypatch.setenv("SETTING", url)
    assert address("SETTING", "sqlite", "postgres") == url


@pytest.mark.parametrize(
    ("url", "read"),
    [
        ("smtp://host", (25, False, False)),
        ("smtp+tls://host", (587, True, False)),
        ("smtps://host", (465, False, True)),
        ("smtp+ssl://host/", (465, False, True)),
        ("smtps://host:2465", (2465, False, True)),
    ],
)
def test_each_scheme_has_its_port_and_encryption(url, read):
    found = mail_settings(url)
    assert (found["EMAIL_PORT"], found["EMAIL_USE_TLS"], found["EMAIL_USE_SSL"]) == read


@pytest.mark.parametrize("url", ["smtp://", "smtp://host?email_use_tls=1", "smtp://gnomi@host"])
def test_a_mail_url_that_would_be_half_understood_is_refused(url):
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL"):
        mail_settings(url)


def test_the_server_listens_on_the_port_that_its_links_name(tmp_path):
    code = "from django.conf import settings as s; from apps.operations.management.commands.serve import Command as C"
    code += "; print(s.SITE_URL, C().create_parser('', 'serve').get_default('port'))"
    said = gnomi("shell", "--no-imports", "--command", code, env=environment(tmp_path, GNOMI_PORT="8200")).stdout
    assert said.split() == ["http://127.0.0.1:8200", "8200"]
