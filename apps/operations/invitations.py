"""Sending invitations in the background, since a year's tutors are hundreds of messages."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts import audit, links, mail
from apps.accounts.access import Access, access_for
from apps.accounts.errors import Refusal
from apps.accounts.models import Membership, User, current_institution
from apps.jobs import queue
from apps.jobs.models import Job
from apps.jobs.registry import Progress, handler

INVITE = "invite"


def request(access: Access, users: Iterable[UUID]) -> None:
    if not mail.can_send():
        raise Refusal(
            _(
                "No invitation was sent, because this server has no mail server. The operator can set EMAIL_URL, "
                "or print a link for each person with “gnomi password_link ADDRESS”."
            )
        )
    items = sorted({str(pk) for pk in users})
    if any(map(_shut_out, User.objects.filter(pk__in=items))):
        raise Refusal(
            _("No invitation was sent. Invite tutors and directors once the evaluation unit has reopened Gnomi.")
        )
    queue.enqueue(INVITE, urgent=True, users=items, asked=timezone.now().isoformat())
    audit.record(access.user, "role.invite", people=len(items))


def _shut_out(user: User) -> bool:
    return current_institution().is_shut and not access_for(user).roles


@handler(INVITE)
def send(progress: Progress, users: list[str], asked: str) -> None:
    waiting = Membership.objects.filter(Q(invited_at=None) | Q(invited_at__lt=asked), active=True)
    listed = User.objects.filter(pk__in=waiting.filter(user__in=users).values("user")).exclude(email="")
    # A backup may hold this job. Whoever it passes over still counts as having had no invitation.
    people = [user for user in listed if not _shut_out(user)]
    refusals = []
    for done, user in enumerate(people):
        progress(done, len(people))
        try:
            links.invite(user)
        except Refusal as refusal:
            # One rejected address must not hold back the others, but a dead server should not be tried for hours.
            refusals.append(refusal)
            if len(refusals) == done + 1 == 5:
                break
    if refusals:
        raise refusals[0]


def last_failure() -> str:
    job = Job.objects.filter(kind=INVITE).order_by("created_at").last()
    return job.error if job and job.state == Job.State.FAILED else ""
