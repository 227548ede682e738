"""Approving, withdrawing and archiving: sealing an offering's cells and freezing its reports, in one step."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import Q, QuerySet, Sum
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.accounts.access import Access, access_for
from apps.accounts.digests import digest
from apps.accounts.errors import Refusal
from apps.accounts.languages import later
from apps.accounts.models import User
from apps.jobs import queue
from apps.jobs.registry import Progress
from apps.nlp.sentences import approve_text
from apps.surveys import cells, gate, release
from apps.surveys.models import AcademicYear, Cell, Offering, Teaching

from . import readiness
from .documents import versions
from .job_kinds import APPROVE, ARCHIVE
from .models import Report
from .readiness import Standing

# The weight of the offerings that are approved in one transaction, which keeps other writers out of SQLite.
AT_ONCE = 5000


def why_not(standing: Standing) -> str:
    if standing.can_approve:
        message = _(
            "%(offering)s was not approved: its reports or date changed after you opened the page. Look at it again."
        )
        return message % {"offering": standing.offering}
    reasons = " ".join(standing.blockers.values()) or _("It is approved already, and nothing has changed since.")
    return _("%(offering)s cannot be approved. %(reasons)s") % {"offering": standing.offering, "reasons": reasons}


def approve(access: Access, *, offering: Offering) -> None:
    """Approve what the drafts show now. For an offering that was approved before, this issues a new version."""
    release.require_manager(access, offering)
    refused = approve_many(access, offerings=Offering.objects.filter(pk=offering.pk))[1]
    if refused:
        raise Refusal(why_not(refused[0]))
    offering.refresh_from_db()


@transaction.atomic
def approve_many(
    access: Access, *, offerings: QuerySet[Offering], seen: Mapping[str, str] | None = None, by_job: bool = False
) -> tuple[int, list[Standing]]:
    """Approve those that are ready. Returns their number, and the standing of the others.

    `seen` has the stamp that each had on the person's page, by its key. One that has changed since is not approved.
    """
    offerings = gate.managed_offerings(access).filter(pk__in=offerings)
    cells.lock_all(offerings)
    approved, refused = _sorted_out(readiness.standings(offerings, queued=not by_job), seen)
    _issue(access, [standing.offering for standing in approved])
    return len(approved), refused


def _sorted_out(standings: list[Standing], seen: Mapping[str, str] | None) -> tuple[list[Standing], list[Standing]]:
    """Those that may be approved, and the others."""
    approved, refused = list[Standing](), list[Standing]()
    for standing in standings:
        unchanged = seen is None or seen.get(str(standing.offering.pk)) == standing.stamp
        (approved if standing.can_approve and unchanged else refused).append(standing)
    return approved, refused


def _issue(access: Access, offerings: list[Offering]) -> None:
    from .documents import class_reports, from_cells

    outward = Report.outward(offering__in=offerings)
    if outlined := set(outward.filter(outline=True).values_list("offering", flat=True)):
        class_reports.fill_in(outlined, from_cells.options())
    for offering in offerings:
        release.approve(access, offering=offering)
    versions.issue(outward)
    approve_text(offerings)
    queue.enqueue(queue.REFRESH)


def approve_soon(
    access: Access, *, offerings: QuerySet[Offering], seen: Mapping[str, str] | None = None
) -> tuple[int, list[Standing]]:
    """As `approve_many`, by jobs. One that changes before its turn is not approved."""
    wanted, refused = _sorted_out(readiness.standings(gate.managed_offerings(access).filter(pk__in=offerings)), seen)
    items = ((f"{one.offering.pk}={one.stamp}", _weight(one.responses)) for one in wanted)
    queue.enqueue_items(APPROVE, items, limit=AT_ONCE, user=access.user.pk.hex)
    return len(wanted), refused


def _weight(responses: int) -> int:
    return 50 + responses


def takes_long(offerings: QuerySet[Offering]) -> bool:
    """Whether approving these is more than a page should wait for. One alone never is."""
    sizes = Cell.objects.filter(offering__in=offerings).values_list("offering").annotate(Sum("size"))
    return len(sizes) > 1 and sum(_weight(size) for _offering, size in sizes) > AT_ONCE


def run_approval(progress: Progress, items: Sequence[str], user: str) -> None:
    access, seen = access_for(User.objects.get(pk=user)), dict(item.split("=") for item in items)
    offerings = Offering.objects.filter(pk__in=seen)
    with transaction.atomic():
        approve_many(access, offerings=offerings, seen=seen, by_job=True)
        # If it was cancelled meanwhile, this undoes it.
        progress(1, 1)
    # An earlier attempt may have approved some.
    changed = Report.outward(offering__in=offerings, state=Report.State.DRAFT).values("offering")
    if left := offerings.filter(Q(approved_at=None) | Q(pk__in=changed)).count():
        message = gettext_lazy(
            "Offerings that changed before their turn, and were not approved: %(n)s. See the Release page."
        )
        raise Refusal(later(message, n=left))


@transaction.atomic
def withdraw(access: Access, *, offering: Offering) -> bool:
    """Says whether there was an approval to take back."""
    release.require_manager(access, offering)
    cells.lock(offering)
    if Offering.objects.filter(pk=offering.pk, approved_at=None).exists():
        return False
    release.withdraw(access, offering=offering)
    Report.outward(offering=offering, state=Report.State.ISSUED).update(state=Report.State.WITHDRAWN)
    cells.touch([offering.pk])
    return True


def archivable(access: Access, year: AcademicYear) -> QuerySet[Offering]:
    """The year's offerings that were never approved, are large enough to show, and whose tutors are settled."""
    unsettled = Teaching.objects.exclude(status=Teaching.Status.CONFIRMED).values("class_group__offering")
    return (
        gate.managed_offerings(access)
        .filter(term__year=year, pk__in=Cell.objects.exclude(kind=Cell.Kind.REMAINDER).values("offering"))
        .exclude(pk__in=Cell.objects.exclude(sealed_at=None).values("offering"))
        .exclude(pk__in=unsettled)
    )


def archive_stamp(offerings: QuerySet[Offering]) -> str:
    """It changes with the responses that an archive would release."""
    return digest(sorted(Cell.objects.filter(offering__in=offerings).values_list("members", flat=True)))


@transaction.atomic
def archive(access: Access, *, year: AcademicYear, seen: str | None = None) -> int:
    """Have a past year's ratings released, with its comments closed and no e-mail. Returns how many offerings."""
    offerings = archivable(access, year)
    if offerings.exclude(pk__in=Offering.objects.filter(gate.ended())).exists():
        raise Refusal(
            _("%(year)s can be archived only once all its re-examinations have a date in the past.") % {"year": year}
        )
    if offerings and seen not in (None, archive_stamp(offerings)):
        raise Refusal(_("This page was out of date, so nothing was changed. Check it again."))
    keys = sorted(offering.pk.hex for offering in offerings)
    for start in range(0, len(keys), 50):
        queue.enqueue_with_others(ARCHIVE, items=keys[start : start + 50], user=access.user.pk.hex, year=year.pk.hex)
    return len(keys)


def run_archive(progress: Progress, items: Sequence[str], user: str, year: str) -> None:
    from .documents import class_reports, from_cells

    access, options = access_for(User.objects.get(pk=user)), from_cells.options()
    for done, key in enumerate(items):
        progress(done, len(items))
        with transaction.atomic():
            offering = archivable(access, AcademicYear.objects.get(pk=year)).filter(pk=key).first()
            if offering:
                release.approve(access, offering=offering, comments=False)
                class_reports.fill_in([offering.pk], options, archive=True)
                versions.issue(Report.outward(offering=offering), announce=False)
                cells.touch([offering.pk])
