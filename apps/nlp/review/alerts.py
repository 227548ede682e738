"""Telling the unit that an alert waits. The e-mail holds only a link."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts import mail
from apps.accounts.access import access_for
from apps.accounts.models import Role, User, current_institution
from apps.accounts.routes import url_for
from apps.jobs.registry import Progress

from ..analysis.states import ALERT
from ..models import Sentence
from .queue import reviewable

# A large import raises alerts chunk after chunk. The first is told at once, and the rest together.
QUIET = timedelta(minutes=10)


def _alerts() -> QuerySet[Sentence]:
    return Sentence.objects.filter(state=Sentence.State.FLAGGED, risk__gte=ALERT)


def due() -> bool:
    recently_told = _alerts().filter(notified_at__gt=timezone.now() - QUIET)
    return mail.can_send() and _alerts().filter(notified_at=None).exists() and not recently_told.exists()


def notify(progress: Progress) -> None:
    if not due():
        return
    institution = current_institution()
    new = list(_alerts().filter(notified_at=None).values_list("pk", flat=True)[:20_000])
    unit = User.objects.filter(memberships__institution=institution, memberships__role=Role.UNIT).exclude(email="")
    for user in unit:
        if reviewable(access_for(user)).filter(pk__in=new).exists():
            link = url_for(institution, "review")
            mail.notify(to=user.email, subject=_("A student's comment needs your attention"), link=link)
    Sentence.objects.filter(pk__in=new).update(notified_at=timezone.now())
