"""Telling people, once, that a report has opened for them. The e-mail holds only a link."""

from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts import mail
from apps.accounts.access import Access, access_for
from apps.accounts.models import Role, User, current_institution
from apps.accounts.routes import url_for
from apps.jobs import queue
from apps.jobs.registry import Progress

from .access import is_released, visible_reports
from .job_kinds import ANNOUNCE
from .models import Announcement, Report

# For so long after a report opens, a notice that the mail server puts off is tried again.
PATIENCE = timedelta(days=7)


def due() -> QuerySet[Report]:
    # The news waits while nobody can read it. Told to nobody, it would still count as told.
    if current_institution().is_shut:
        return Report.objects.none()
    return Report.objects.filter(is_released(), announced=False)


def _long_open() -> set[UUID]:
    dated = due().alias(day=Coalesce("offering__reexams_end", "term__reexams_end"))
    old = dated.filter(day__lt=current_institution().today() - PATIENCE, issued_at__lt=timezone.now() - PATIENCE)
    return set(old.values_list("pk", flat=True))


def announce(progress: Progress) -> None:
    queue.forget_failures(ANNOUNCE)
    keys = list(due().values_list("pk", flat=True)[:20_000])
    institution = current_institution()
    readers = Q(memberships__role__in=[Role.TUTOR, Role.DIRECTOR], memberships__institution=institution)
    users = list(User.objects.filter(readers).exclude(email="").distinct()) if keys and mail.can_send() else []
    settled, old, reached, put_off = set(keys), _long_open(), False, None
    for done, user in enumerate(users):
        progress(done, len(users))
        # A member of the unit hears only of what they get as a tutor or director.
        access = Access(user, institution, access_for(user).roles - {Role.UNIT})
        news = visible_reports(access).filter(announced=False).exclude(announcements__user=user)
        if found := set(keys).intersection(news.values_list("pk", flat=True)):
            link = url_for(institution, "home")
            try:
                mail.notify(to=user.email, subject=_("Course evaluation results are ready"), link=link)
                reached = True
            except mail.AddressRefused:
                pass
            except mail.NotNow as refusal:
                if found - old:
                    settled, put_off = settled - found, refusal
                    continue
            # Recorded one by one, so that a failure of the mail server repeats nobody's e-mail.
            Announcement.objects.bulk_create(Announcement(report_id=pk, user=user) for pk in found)
    Report.objects.filter(pk__in=settled).update(announced=True)
    Announcement.objects.filter(report__announced=True).delete()
    if put_off and not reached:
        raise put_off
