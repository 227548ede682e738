"""Single sign-on through the whole code flow, against the certified oidc-provider."""

import json
import re
from contextlib import suppress
from io import StringIO
from pathlib import Path

import httpx2
import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from apps.accounts.models import AuditEntry
from apps.operations import doctor
from tests import factories as f
from tests.servers import Server

pytestmark = pytest.mark.slow
SECRET = "$a+b%41 c:d/e=f&g#h" * 2
ANN = {"sub": "ann", "email": "Ann@example.org"}
VERIFIED = ANN | {"email_verified": True}


class Provider(Server):
    def command(self):
        folder = Path(__file__).with_name("provider")
        assert (folder / "node_modules").exists(), "This needs oidc-provider, which `make test` installs."
        return ["node", folder / "serve.mjs", str(self.port), SECRET]

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def answers(self):
        with suppress(httpx2.ConnectError):
            return httpx2.get(f"{self.url}/jwks", trust_env=False, verify=False).is_success

    def log_in(self, gnomi, person, *, cancel=False):
        """Go through the provider's login and consent pages, and give the address that it sends the browser back to."""
        with httpx2.Client(base_url=self.url, trust_env=False, verify=False) as browser:
            browser.get("/person", params={"claims": json.dumps(person)})
            page = browser.get(gnomi.get("/oidc/start/?next=/north/account/").url)
            while not (place := page.headers.get("Location", "")).startswith("http://testserver/"):
                if place:
                    page = browser.get(place)
                elif cancel:
                    page = browser.get(f"{page.url}/abort")
                else:
                    prompt = re.search(r'name="prompt" value="(\w+)"', page.text)[1]
                    page = browser.post(page.url, data={"prompt": prompt, "login": person["sub"], "password": "any"})
        return place

    def sign_on(self, person):
        """The member who was let in, if anyone."""
        gnomi = Client()
        request = gnomi.get(self.log_in(gnomi, person), follow=True).wsgi_request
        assert request.path == ("/north/account/" if request.user.is_authenticated else "/accounts/login/")
        return request.user.username


@pytest.fixture(scope="module")
def running():
    with Provider() as server:
        yield server


@pytest.fixture
def provider(running, settings, institution):
    settings.OIDC_ISSUER, settings.OIDC_RP_CLIENT_ID, settings.OIDC_RP_CLIENT_SECRET = running.url, "basic", SECRET
    f.member("tutor", name="ann")
    return running


def test_a_member_signs_on_with_the_specifications_default_and_an_awkward_secret(provider, caplog):
    assert provider.sign_on(VERIFIED) == "ann"
    assert "GNOMI_OIDC" not in caplog.text


def test_a_client_that_is_registered_to_post_its_secret_needs_the_setting(provider, settings, caplog):
    settings.OIDC_RP_CLIENT_ID = "post"
    assert not provider.sign_on(VERIFIED) and "GNOMI_OIDC_AUTH_METHOD" in caplog.text
    settings.OIDC_AUTH_METHOD = "client_secret_post"
    assert provider.sign_on(VERIFIED) == "ann"


def test_a_wrong_secret_is_named_in_the_log_and_not_repeated(provider, settings, caplog):
    settings.OIDC_RP_CLIENT_SECRET = "hunter2"
    assert not provider.sign_on(VERIFIED)
    assert "'invalid_client'" in caplog.text and "GNOMI_OIDC_CLIENT_SECRET" in caplog.text
    assert "hunter2" not in caplog.text


@pytest.mark.parametrize("algorithm", ["PS256", "ES256", "EdDSA", "HS256"])
def test_another_signature_works_once_it_is_named_for_a_signed_profile_too(provider, settings, caplog, algorithm):
    settings.OIDC_RP_CLIENT_ID = algorithm
    assert not provider.sign_on(VERIFIED) and f"signs with '{algorithm}'" in caplog.text
    settings.OIDC_RP_SIGN_ALGO = algorithm
    assert provider.sign_on(VERIFIED) == "ann"


@pytest.mark.parametrize(("ahead", "member"), [(120, "ann"), (-120, "ann"), (1200, ""), (-1200, "")])
def test_the_clocks_may_differ_a_little(provider, caplog, ahead, member):
    assert provider.sign_on(VERIFIED | {"ahead": ahead}) == member
    assert ("Synchronise" in caplog.text) == (not member)


@pytest.mark.parametrize(
    ("said", "too_little", "enough", "advice"),
    [({}, False, True, "TRUST_EMAIL=true"), ({"email_verified": False}, True, "always", "TRUST_EMAIL=always")],
)
def test_the_log_names_the_trust_that_an_unverified_address_takes(
    provider, settings, caplog, said, too_little, enough, advice
):
    settings.OIDC_TRUST_EMAIL = too_little
    assert not provider.sign_on(ANN | said) and advice in caplog.text
    settings.OIDC_TRUST_EMAIL = enough
    assert provider.sign_on(ANN | said) == "ann"


@pytest.mark.postgresql
def test_a_trusted_address_opens_no_account_that_is_another_persons(provider, settings, caplog):
    settings.OIDC_TRUST_EMAIL = True
    f.member("unit", name="una")
    assert provider.sign_on(ANN) == "ann"
    assert not provider.sign_on(ANN | {"sub": "bob"}) and "forget_sign_on" in caplog.text
    assert not provider.sign_on(ANN | {"email": "una@example.org"})
    assert provider.sign_on(ANN) == "ann"

    call_command("forget_sign_on", "ann@example.org", stdout=StringIO())
    assert AuditEntry.objects.filter(action="role.forget_sign_on").exists()
    with pytest.raises(CommandError, match="Nobody has signed on"):
        call_command("forget_sign_on", "una@example.org")
    assert provider.sign_on(ANN | {"sub": "made-anew"}) == "ann"
    assert provider.sign_on(VERIFIED) == "ann"
    settings.OIDC_RP_CLIENT_ID, settings.OIDC_AUTH_METHOD = "post", "client_secret_post"
    assert provider.sign_on(ANN | {"sub": "for-this-client"}) == "ann"


def test_a_verified_address_that_passes_to_another_person_is_recorded_and_ends_the_sessions(provider):
    def signed_on(person):
        gnomi = Client()
        gnomi.get(provider.log_in(gnomi, person))
        return gnomi

    def is_in(gnomi):
        return gnomi.get("/north/account/").status_code == 200

    first, again = signed_on(VERIFIED), signed_on(VERIFIED)
    passed_on = AuditEntry.objects.filter(action="role.other_sign_on")
    assert is_in(first) and is_in(again) and not passed_on.exists()
    other = signed_on(VERIFIED | {"sub": "her-successor"})
    assert (is_in(first), is_in(other), passed_on.count()) == (False, True, 1)
    call_command("forget_sign_on", "ann@example.org", stdout=StringIO())
    assert not is_in(other)


def test_the_doctor_asks_the_provider(provider, settings):
    assert doctor.sign_on().grade == "ok"
    settings.OIDC_ISSUER += "/elsewhere"
    assert doctor.sign_on().grade == "PROBLEM" and "GNOMI_OIDC_ISSUER" in doctor.sign_on().text


def test_a_cancelled_or_repeated_sign_on_is_told_and_logged(provider, caplog):
    gnomi = Client()
    assert "cancelled" in gnomi.get(provider.log_in(gnomi, VERIFIED, cancel=True), follow=True).text
    assert "'access_denied'" in caplog.text
    back = provider.log_in(gnomi, VERIFIED)
    assert "took too long" in Client().get(back, follow=True).text and "GNOMI_URL" in caplog.text
    assert gnomi.get(back).url == "/north/account/"
    assert gnomi.get(back).url == "/accounts/login/"
