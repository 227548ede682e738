"""Which member a provider's claims stand for."""

import hashlib
import logging

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from .. import audit
from ..digests import digest
from ..models import User
from .provider import Claims
from .refusals import NotSignedOn, quoted

log = logging.getLogger(__name__)


def member(token: Claims, profile: Claims) -> User:
    address = profile.get("email") or token.get("email")
    unverified = _("Your university account has no verified e-mail address, which Gnomi needs.")
    if not address or not isinstance(address, str):
        reason = f"The provider sent no address for {quoted(token['sub'])}. Have it release the claim “email” to Gnomi."
        raise NotSignedOn(reason, unverified)
    verified = _verified(address, token, profile)
    if not verified and (doubt := _doubt(verified, token)):
        raise NotSignedOn(f"{quoted(address)} is not verified. {doubt}", unverified)
    user = User.with_address(address)
    if user is None or not user.is_member:
        raise NotSignedOn(
            f"{quoted(address)} has no role. An administrator must add the address as the provider spells it.",
            _("%(address)s has no role in Gnomi. Ask your administrator.") % {"address": address},
        )
    if not _tie(user, token["sub"], verified=bool(verified)):
        raise NotSignedOn(
            f"{quoted(address)} is not verified, and either another person has signed on with it, or this person "
            f"({quoted(token['sub'])}) with another address. If the change is right, run `gnomi forget_sign_on` with "
            "the address that was used before.",
            _("This address was linked to another university account, or yours to another address. Ask the operator."),
        )
    return user


def _verified(address: str, *sources: Claims) -> bool | None:
    """None if nothing is said of this address. Entra ID says it in `xms_edov`, if asked."""
    about = [claims for claims in sources if str(claims.get("email", address)).lower() == address.lower()]
    said = [claims[name] for claims in about for name in ("email_verified", "xms_edov") if claims.get(name) is not None]
    return all(str(one).lower() in ("true", "1") for one in said) if said else None


def _doubt(verified: bool | None, token: Claims) -> str:
    """Why the operator's trust does not cover an address that the provider has not verified."""
    # Entra ID's issuer names the tenant, and so does `idp` unless another organisation vouches for the person.
    tenant = str(token.get("tid", ""))
    if tenant in token["iss"] and tenant not in str(token.get("idp", tenant)):
        return "It is a guest's in Entra ID, so another organisation chose it. Add the optional claim xms_edov."
    if verified is False and settings.OIDC_TRUST_EMAIL != "always":
        return (
            "The provider says so. Have it mark addresses as verified (in Keycloak, Trust Email in the LDAP settings) "
            "or, if nobody can choose their own address there, set GNOMI_OIDC_TRUST_EMAIL=always."
        )
    if not settings.OIDC_TRUST_EMAIL:
        return (
            "The provider sends no email_verified. If nobody can choose their own address there, set "
            "GNOMI_OIDC_TRUST_EMAIL=true."
        )
    return ""


def _tie(user: User, subject: str, *, verified: bool) -> bool:
    """Remember who signs on as this user. Only a verified address may change that."""
    # A provider may know a person by another subject for each client, so a new registration starts afresh.
    client = digest(settings.OIDC_ISSUER.rstrip("/"), settings.OIDC_RP_CLIENT_ID)
    person = client + hashlib.sha256(subject.encode()).hexdigest()
    own = User.objects.filter(pk=user.pk)
    if user.signs_on_as == person:
        return True
    try:
        with transaction.atomic():
            if verified:
                User.objects.filter(signs_on_as=person).update(signs_on_as="")
            else:
                own = own.filter(Q(signs_on_as=person) | ~Q(signs_on_as__startswith=client))
            if not own.update(signs_on_as=person):
                return False
    except IntegrityError:
        return False
    if user.signs_on_as.startswith(client):
        log.warning("%s is verified for another person (%s) than before.", quoted(user.email), quoted(subject))
        audit.record_everywhere(user, "role.other_sign_on")
    user.signs_on_as = person
    return True
