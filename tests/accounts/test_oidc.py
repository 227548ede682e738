"""Single sign-on, against a small provider on this machine that signs real tokens and checks PKCE."""

import base64
import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from django.test import Client
from django.utils import timezone

from apps.accounts import after_restore, oidc
from apps.accounts.models import Membership, User
from tests import factories as f

KEY, OTHER_KEY = (rsa.generate_private_key(65537, 2048) for _ in range(2))


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        url = self.server.url
        key = jwt.algorithms.RSAAlgorithm.to_jwk(KEY.public_key(), as_dict=True) | {"kid": "1"}
        description = {name: f"{url}/{name}" for name in oidc.DISCOVERED.values()}
        answers = {
            "/.well-known/openid-configuration": description,
            "/jwks_uri": {"keys": [key]},
            "/userinfo_endpoint": self.server.profile,
        }
        self.answer(answers[self.path], 500 if self.server.broken else 200)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        known = self.headers["Authorization"] == f"Basic {base64.b64encode(b'gnomi:secret').decode()}"
        claims = {"iss": self.server.url, "aud": "gnomi", "sub": "7", "exp": time.time() + 60}
        claims |= {"nonce": self.server.asked["nonce"]} | self.server.claims
        token = jwt.encode(claims, self.server.key, "RS256", {"kid": "1"})
        accepted = known and challenge.decode() == self.server.asked["code_challenge"]
        self.answer({"id_token": token, "access_token": "access"}, 200 if accepted else 401)

    def answer(self, content, status):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def provider(settings, institution):
    server = HTTPServer(("127.0.0.1", 0), Provider)
    server.url = settings.OIDC_ISSUER = f"http://127.0.0.1:{server.server_port}"
    settings.OIDC_RP_CLIENT_ID, settings.OIDC_RP_CLIENT_SECRET = "gnomi", "secret"
    server.profile = {"sub": "7", "email": "Ann@example.org", "email_verified": True}
    server.claims, server.key, server.broken = {}, KEY, False
    f.member("tutor", name="ann")
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def sign_on(provider):
    client = Client()
    provider.asked = dict(parse_qsl(urlsplit(client.get("/oidc/start/?next=/north/account/").url).query))
    return client.get("/oidc/callback/", {"code": "code", "state": provider.asked["state"]}, follow=True)


def signed_in(response):
    return response.request["PATH_INFO"] == "/north/account/"


def test_a_member_signs_on_and_lands_where_they_were_going(provider):
    assert "/oidc/start/" in Client().get("/accounts/login/").text
    assert sign_on(provider).wsgi_request.user.username == "ann"
    assert signed_in(sign_on(provider))


@pytest.mark.parametrize(
    ("profile", "told"),
    [
        ({"email": "stranger@example.org"}, "has no role"),
        ({"email_verified": False}, "no verified"),
        ({"email_verified": "false"}, "no verified"),
        ({"email": ""}, "no verified"),
        ({"sub": "8"}, "failed"),
    ],
)
def test_only_a_members_verified_address_is_let_in_and_no_account_is_made(provider, profile, told):
    provider.profile |= profile
    response = sign_on(provider)
    assert told in response.text and not signed_in(response)
    assert User.objects.count() == 1


def test_the_operator_can_vouch_for_a_provider_that_says_nothing_of_verification(provider, settings):
    del provider.profile["email_verified"]
    assert not signed_in(sign_on(provider))
    settings.OIDC_TRUST_EMAIL = True
    assert signed_in(sign_on(provider))


@pytest.mark.parametrize("claims", [{"aud": "another"}, {"iss": "another"}, {"exp": 1}, {"nonce": "old"}, {}])
def test_a_token_that_is_not_ours_is_refused(provider, claims):
    provider.claims, provider.key = claims, KEY if claims else OTHER_KEY
    assert "Single sign-on failed" in sign_on(provider).text


def test_a_leaver_cannot_sign_on(provider):
    Membership.objects.update(active=False)
    assert "has no role" in sign_on(provider).text


def test_signing_on_does_not_open_an_institution_that_is_shut(provider):
    after_restore.restored(timezone.now(), shut=True)
    assert sign_on(provider).status_code == 403


def test_failed_sign_ons_do_not_lock_out_the_campus(provider):
    provider.profile["email"] = "stranger@example.org"
    for _ in range(6):
        sign_on(provider)
    provider.profile["email"] = "ann@example.org"
    assert signed_in(sign_on(provider))


def test_a_provider_that_is_down_gives_a_message_and_passwords_still_work(provider):
    provider.broken = True
    assert "Single sign-on failed" in Client().get("/oidc/start/", follow=True).text
    assert Client().post("/accounts/login/", {"username": "ann", "password": f.PASSWORD}).status_code == 302


def test_passwords_can_be_switched_off(provider, settings):
    settings.PASSWORD_LOGIN = False
    assert 'name="password"' not in Client().get("/accounts/login/").text
    assert Client().post("/accounts/login/", {"username": "ann", "password": f.PASSWORD}).status_code == 404
    assert Client().get("/accounts/reset/").status_code == 404


def test_without_a_provider_the_routes_do_not_exist(institution):
    assert [Client().get(f"/oidc/{step}/").status_code for step in ("start", "callback")] == [404, 404]
