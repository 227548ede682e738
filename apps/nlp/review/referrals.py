"""Passing an alert to another office, and recording what came of it. Gnomi sends that office nothing."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts import audit
from apps.accounts.access import Access
from apps.accounts.errors import Refusal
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
    decisions.lock(access, {sentence.answer_id})
    referral, new = Referral.objects.get_or_create(
        answer=sentence.answer, office=office, closed_at=None, defaults=about | {"note": note, "user": access.user}
    )
    if new:
        audit.record(access.user, "review.refer", referral)
    elif note not in referral.note:
        referral.note = f"{referral.note}\n{note}".strip()
        referral.save(update_fields=["note"])
    if withhold and sentence.state != Sentence.State.WITHHELD:
        decisions.decide(access, sentences=[sentence], action=Decision.Action.WITHHOLD, reason="sensitive")


@transaction.atomic
def record_outcome(access: Access, *, referral: Referral, outcome: str, seen: str) -> None:
    """With none, the referral is open again. One that someone recorded since `seen` was is kept beside this one."""
    referral.refresh_from_db(from_queryset=Referral.objects.select_for_update())
    if referral.outcome.split() not in (seen.split(), outcome.split()):
        outcome = f"{referral.outcome}\n{outcome}".strip()
    referral.outcome, referral.closed_at = outcome, (referral.closed_at or timezone.now()) if outcome else None
    referral.save(update_fields=["outcome", "closed_at"])
    audit.record(access.user, "review.outcome", referral)


@transaction.atomic
def delete(access: Access, *, referral: Referral) -> None:
    """For one that was recorded by mistake."""
    if referral.closed_at:
        raise Refusal(_("A referral that has an outcome cannot be deleted."))
    audit.record(access.user, "review.unrefer", referral)
    referral.delete()
