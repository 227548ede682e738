"""Telling the unit that an alert waits. The e-mail holds only a link."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts import mail
from apps.accounts.access import access_for
from apps.accounts.errors import Refusal
from apps.accounts.models import Role, User, current_institution
from apps.accounts.routes import url_for
from apps.jobs import queue
from apps.jobs.registry import Progress

from ..analysis.states import ALERT
from ..backlog import NOTIFY
from ..models import Sentence
from .queue import reviewable

# A large import raises alerts chunk after chunk. The first is told at once, and the rest together.
QUIET = timedelta(minutes=10)


def _alerts() -> QuerySet[Sentence]:
    return Sentence.objects.filter(state=Sentence.State.FLAGGED, risk__gte=ALERT)


def untold() -> QuerySet[Sentence]:
    return _alerts().filter(notified_at=None)


def due() -> bool:
    """An urgent one waits only behind another that is urgent."""
    lately = timezone.now() - QUIET
    return mail.can_send() and any(
        alerts.filter(notified_at=None).exists() and not alerts.filter(notified_at__gt=lately).exists()
        for alerts in (_alerts(), _alerts().filter(severity="urgent"))
    )


def notify(progress: Progress) -> None:
    queue.forget_failures(NOTIFY)
    if not due():
        return
    institution = current_institution()
    new = list(untold().values_list("pk", flat=True)[:20_000])
    unit = User.objects.filter(memberships__institution=institution, memberships__role=Role.UNIT).exclude(email="")
    link, told, put_off = url_for(institution, "review"), set(), set()
    faults = []
    for user in unit:
        if theirs := set(reviewable(access_for(user)).filter(pk__in=new).values_list("pk", flat=True)):
            try:
                mail.notify(to=user.email, subject=_("A student's comment needs your attention"), link=link)
                told |= theirs
            except Refusal as refusal:
                put_off |= theirs
                faults.append(refusal)
    # An alert waits until it has reached someone. Waiting for everyone would repeat it to the others for ever.
    Sentence.objects.filter(pk__in=set(new) - (put_off - told)).update(notified_at=timezone.now())
    if put_off - told:
        raise faults[0]
