"""Sending e-mail, where the operator has set up a mail server."""

import logging
import smtplib
import ssl

from django.conf import settings
from django.core.mail import send_mail
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from .errors import Refusal
from .languages import later

log = logging.getLogger(__name__)
# smtplib's errors are OSErrors, but for a password that it cannot encode.
FAULTS = (OSError, UnicodeEncodeError)
# Some servers give these in answer to the recipient, though they are about Gnomi's login or encryption.
ABOUT_THE_SENDER = (530, 535, 538)
# The status of a refusal to relay, among others that the server's keeper can lift, and that of an unknown address
# (RFC 3463). Some servers look the address up only once they have the message.
BY_POLICY, UNKNOWN = "5.7.", ("5.1.1", "5.1.2", "5.1.3", "5.1.6")


class AddressRefused(Refusal):
    """The mail server works, and will not write to this address."""


class NotNow(Refusal):
    """The mail server works, and may take this message another time."""


def can_send() -> bool:
    return bool(settings.EMAIL_URL)


def notify(*, to: str, subject: str, link: str) -> None:
    """Send a notice that holds only a link."""
    send(to=to, subject=subject, body=f"{settings.SITE_URL}{link}\n")


def send(*, to: str, subject: str, body: str) -> None:
    if not can_send():
        raise Refusal(_("No mail server is set up. Ask the operator to set EMAIL_URL."))
    try:
        send_mail(" ".join(subject.split()), body, None, [to])
    except FAULTS as fault:
        log.warning("An e-mail to %s was not sent. %s", to, explain(fault))
        code, text = _answer(fault)
        if not isinstance(fault, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError) or code in ABOUT_THE_SENDER:
            raise Refusal(_not_taken(fault)) from fault
        about_the_message = isinstance(fault, smtplib.SMTPDataError) and not text.startswith(UNKNOWN)
        if code < 500 or about_the_message or text.startswith(BY_POLICY):
            raise NotNow(_not_taken(fault)) from fault
        raise AddressRefused(_("The mail server refused the address.")) from fault


def explain(fault: Exception) -> str:
    """For the operator. It may quote the server, which has been sent no comment."""
    code, text = _answer(fault)
    if isinstance(fault, smtplib.SMTPAuthenticationError) or code in ABOUT_THE_SENDER:
        remedy = "Check the user and password in EMAIL_URL, and that it begins with smtp+tls:// or smtps://."
    elif isinstance(fault, smtplib.SMTPSenderRefused):
        remedy = "Check that GNOMI_FROM_EMAIL is an address that this server lets Gnomi send from."
    elif isinstance(fault, smtplib.SMTPRecipientsRefused):
        remedy = "If it says so of every address, have it relay for this machine, or give EMAIL_URL a login."
    elif isinstance(fault, ssl.SSLCertVerificationError):
        remedy = "Use the certificate's host in EMAIL_URL. For a private authority, set SSL_CERT_FILE."
    elif isinstance(fault, UnicodeEncodeError):
        return "The user and password in EMAIL_URL can hold only ASCII characters."
    elif isinstance(fault, ssl.SSLError | smtplib.SMTPServerDisconnected | smtplib.SMTPNotSupportedError):
        remedy = "In EMAIL_URL, smtps:// is for TLS from the start (port 465), and smtp+tls:// for STARTTLS (587)."
    else:
        remedy = "Check EMAIL_URL, and that the server is running."
    return f"{f'The server answered {code} {text!r}' if code else str(fault).rstrip('.')}. {remedy}"


def _answer(fault: Exception) -> tuple[int, str]:
    code, text = getattr(fault, "smtp_code", 0), getattr(fault, "smtp_error", "")
    if isinstance(fault, smtplib.SMTPRecipientsRefused):
        code, text = next(iter(fault.recipients.values()))
    return code, text.decode(errors="replace") if isinstance(text, bytes) else text


def _not_taken(fault: Exception) -> StrOrPromise:
    message = _("The mail server did not take the message (%(fault)s). Ask the operator to check EMAIL_URL.")
    return later(message, fault=type(fault).__name__)
