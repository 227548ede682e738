"""Passing an alert to another office, and recording what came of it. Gnomi sends that office nothing."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts import audit
from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.accounts.open_tabs import edited
from apps.surveys import gate

from ..models import Decision, Referral, Sentence
from . import decisions


def visible(access: Access) -> QuerySet[Referral]:
    """Nobody sees those from an offering that they teach. The caller has checked for the unit's role."""
    return Referral.objects.filter(Q(offering=None) | Q(offering__in=gate.managed_offerings(access)))


@transaction.atomic
def refer(access: Access, *, sentence: Sentence, office: str, note: str, withhold: bool) -> None:
    group = sentence.answer.response.class_group
    about = {"offering": group and group.offering, "alerts": sorted(sentence.alerts), "severity": sentence.severity}
    decisions.refresh(access, sentence)
    referral, new = Referral.objects.get_or_create(
        answer=sentence.answer, office=office, closed_at=None, defaults=about | {"note": note, "user": access.user}
    )
    if new:
        audit.record(access.user, "review.refer", referral)
    elif note not in referral.note:
        referral.note = f"{referral.note}\n{note}".strip()
        referral.save(update_fields=["note"])
    # Also if a colleague has just withheld it, or their undoing would show it again.
    if withhold and not (sentence.state == Sentence.State.WITHHELD and _withheld_by(access, sentence)):
        decisions.decide(access, sentences=[sentence], action=Decision.Action.WITHHOLD, reason="sensitive")


def _withheld_by(access: Access, sentence: Sentence) -> bool:
    own = sentence.answer.decisions.filter(user=access.user, action=Decision.Action.WITHHOLD)
    return own.filter(start=sentence.start, end=sentence.end).exists()


@transaction.atomic
def record_outcome(access: Access, *, referral: Referral, outcome: str, posted: Mapping[str, str]) -> bool:
    """With none, the referral is open again. Says whether anything changed."""
    _lock(referral)
    what = _("the outcome of the referral to %(office)s") % {"office": referral.office}
    if not edited(posted, "outcome", typed=outcome, stored=referral.outcome, what=what):
        return False
    referral.outcome, referral.closed_at = outcome, (referral.closed_at or timezone.now()) if outcome else None
    referral.save(update_fields=["outcome", "closed_at"])
    audit.record(access.user, "review.outcome", referral)
    return True


def _lock(referral: Referral) -> None:
    try:
        referral.refresh_from_db(from_queryset=Referral.objects.select_for_update())
    except Referral.DoesNotExist:
        raise Refusal(_("That referral was deleted after you opened the page.")) from None


@transaction.atomic
def delete(access: Access, *, referral: Referral) -> None:
    """For one that was recorded by mistake."""
    _lock(referral)
    if referral.closed_at:
        raise Refusal(_("A referral that has an outcome cannot be deleted."))
    audit.record(access.user, "review.unrefer", referral)
    referral.delete()
