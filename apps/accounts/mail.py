"""Sending e-mail, where the operator has set up a mail server."""

import logging
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import send_mail
from django.utils.translation import gettext_lazy as _

from .errors import Refusal


def can_send() -> bool:
    return bool(settings.EMAIL_URL)


def notify(*, to: str, subject: str, link: str) -> None:
    """Send a notice that holds only a link. An address that the mail server refuses does not hold up the others."""
    try:
        send(to=to, subject=subject, body=f"{settings.SITE_URL}{link}\n")
    except SMTPRecipientsRefused:
        logging.getLogger(__name__).warning("The mail server refused a notice to %s.", to)


def send(*, to: str, subject: str, body: str) -> None:
    if not can_send():
        raise Refusal(_("No mail server is set up. Ask the operator to set EMAIL_URL."))
    send_mail(" ".join(subject.split()), body, None, [to])
