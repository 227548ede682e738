from django.conf import settings
from django.core.mail import send_mail
from django.utils.translation import gettext as _

from .errors import Refusal


def can_send() -> bool:
    return bool(settings.EMAIL_URL)


def send(*, to: str, subject: str, body: str) -> None:
    if not can_send():
        raise Refusal(_("No mail server is set up. Ask the operator to set EMAIL_URL."))
    send_mail(" ".join(subject.split()), body, None, [to])
