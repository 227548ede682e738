"""Single sign-on with OpenID Connect, for people who are already members."""

from functools import cache
from typing import Any

import jwt
import requests
from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import SuspiciousOperation
from django.utils.translation import gettext as _
from mozilla_django_oidc.auth import OIDCAuthenticationBackend
from mozilla_django_oidc.utils import import_from_settings

from .errors import Refusal
from .models import User

DISCOVERED = {
    "OIDC_OP_AUTHORIZATION_ENDPOINT": "authorization_endpoint",
    "OIDC_OP_TOKEN_ENDPOINT": "token_endpoint",
    "OIDC_OP_USER_ENDPOINT": "userinfo_endpoint",
    "OIDC_OP_JWKS_ENDPOINT": "jwks_uri",
}
PROVIDER_FAULTS = (requests.RequestException, jwt.PyJWTError, SuspiciousOperation, KeyError)


@cache
def _discover(issuer: str) -> dict[str, Any]:
    answer = requests.get(f"{issuer.rstrip('/')}/.well-known/openid-configuration", timeout=settings.OIDC_TIMEOUT)
    answer.raise_for_status()
    return answer.json()


def provider_setting(name: str, *default: Any) -> Any:
    """A setting of mozilla-django-oidc, taken from the provider's own description where that gives it."""
    if name in DISCOVERED:
        return _discover(settings.OIDC_ISSUER)[DISCOVERED[name]]
    if name == "OIDC_TOKEN_USE_BASIC_AUTH":
        return "client_secret_post" not in _discover(settings.OIDC_ISSUER).get(
            "token_endpoint_auth_methods_supported", ()
        )
    return import_from_settings(name, *default)


class _Exchange(OIDCAuthenticationBackend):
    get_settings = staticmethod(provider_setting)

    def get_or_create_user(self, access_token: str, id_token: str, payload: dict[str, Any]) -> User:
        # The library checks the signature, expiry and nonce, but not whom the token is from or for.
        audience = payload["aud"] if isinstance(payload["aud"], list) else [payload["aud"]]
        if payload["iss"].rstrip("/") != settings.OIDC_ISSUER.rstrip("/") or self.OIDC_RP_CLIENT_ID not in audience:
            raise jwt.InvalidTokenError("The token has another issuer or audience.")
        profile = self.get_userinfo(access_token, id_token, payload)
        if profile["sub"] != payload["sub"]:
            raise jwt.InvalidTokenError("The profile is another person's.")
        claims = profile if profile.get("email") else payload
        if not claims.get("email") or claims.get("email_verified", settings.OIDC_TRUST_EMAIL) not in (True, "true"):
            raise Refusal(_("Your university account has no verified e-mail address, which Gnomi needs."))
        user = User.with_address(claims["email"])
        if user is None or not user.is_member:
            raise Refusal(_("%(address)s has no role in Gnomi. Ask your administrator.") % {"address": claims["email"]})
        return user


class Backend(ModelBackend):
    """Django loads every backend on every request, so this one reaches the provider only to finish a sign-on."""

    def authenticate(self, request: Any, *, nonce: str, code_verifier: str | None) -> User | None:  # type: ignore[override]
        return _Exchange().authenticate(request, nonce=nonce, code_verifier=code_verifier)
