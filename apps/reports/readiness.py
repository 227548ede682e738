"""Where each offering stands on its way to release, and what holds it up."""

from collections import defaultdict
from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts.digests import digest
from apps.jobs import queue
from apps.jobs.models import Job
from apps.nlp import backlog
from apps.nlp.analysis import staleness, upgrade
from apps.surveys import gate
from apps.surveys.models import Answer, Cell, Offering, Teaching

from .documents import stamps
from .job_kinds import APPROVE, BUILD
from .models import Report, Writing, taught_alone


@dataclass
class Standing:
    """`blockers` maps a code to the reason why the offering, or a change to it, cannot be approved."""

    offering: Offering
    # Whether its re-examinations are over.
    ended: bool
    responses: int = 0
    shown: int = 0
    sealed: int = 0
    # Whether it has drafts for outside the unit, and the stamp of what they are made from.
    drafts: bool = False
    built: str = ""
    archived: bool = False
    partly_closed: bool = False
    blockers: dict[str, str] = field(default_factory=dict)

    @property
    def can_approve(self) -> bool:
        return not self.blockers and (self.drafts or not self.offering.approved_at)

    @property
    def late(self) -> int:
        """The responses that came after its approval, and that another would release."""
        return self.shown - self.sealed if self.offering.approved_at else 0

    @property
    def under_way(self) -> bool:
        """Whether it waits for a job, and not for a person."""
        return not self.blockers.keys().isdisjoint(("working", "approving"))

    @property
    def stamp(self) -> str:
        """It changes with whatever an approval would show, or when it would show it."""
        return digest(self.built, self.offering.closed_until, self.ended)

    @property
    def status(self) -> str:
        """released, approved (and waiting for its date), approving, ready, blocked, or empty of responses."""
        day = self.offering.closed_until
        if not self.responses:
            return "empty"
        if "approving" in self.blockers:
            return "approving"
        if self.partly_closed or not (self.offering.approved_at and self.sealed):
            return "blocked" if self.blockers or not day else "ready"
        if not day:
            return "blocked"
        return "released" if self.ended else "approved"

    @property
    def reasons(self) -> list[str]:
        day, status = self.offering.closed_until, self.status
        reasons = [reason for name, reason in self.blockers.items() if name != status]
        if not self.shown:
            return reasons if self.responses else []
        if n := self.late:
            late = ngettext("%(n)d late response is not released yet.", "%(n)d late responses are not released yet.", n)
            reasons.insert(0, late % {"n": n})
        if not day:
            reasons.append(_("It has no re-examination date, so it stays closed."))
        elif status == "approved":
            reasons.insert(0, _("It opens by itself after %(day)s.") % {"day": date_format(day)})
        if self.sealed and not self.offering.approved_at:
            reasons.append(_("Its reports were withdrawn."))
        elif self.partly_closed:
            reasons.append(_("Some of its readers have no report until you approve again."))
        elif self.archived:
            reasons.append(_("Its ratings are archived, and its comments stay closed until you approve them."))
        elif self.sealed and self.can_approve:
            reasons.append(_("Its reports have changed since. Approve again to issue a new version."))
        return reasons


def standings(offerings: QuerySet[Offering], *, queued: bool = True) -> list[Standing]:
    """With `queued`, an approval that waits for a worker stands in the way of another."""
    # First, or one whose job ends meanwhile would seem ready.
    approving = _being_approved() if queued else set()
    ended = set(offerings.filter(gate.ended()).values_list("pk", flat=True))
    found = {one.pk: Standing(one, one.pk in ended) for one in offerings.select_related("module", "term")}
    cells = Cell.objects.filter(offering__in=offerings, withdrawn_at=None)
    for pk, kind, size, sealed, comments in cells.values_list("offering", "kind", "size", "sealed_at", "comments_open"):
        found[pk].responses += size
        found[pk].shown += size if kind != Cell.Kind.REMAINDER else 0
        found[pk].sealed += size if sealed else 0
        found[pk].archived |= bool(sealed) and not comments
    drafts = Report.outward(offering__in=offerings, state=Report.State.DRAFT)
    for pk in drafts.values_list("offering", flat=True).distinct():
        found[pk].drafts = True
    built = stamps.of_offerings(offerings)
    for pk in built.keys() & found.keys():
        found[pk].built = built[pk]
    for pk in partly_closed().filter(offering__in=offerings).values_list("offering", flat=True).distinct():
        found[pk].partly_closed = True
    for pk, blockers in _blockers(offerings, stamps.outdated_offerings(built)).items():
        if pk in found:
            found[pk].blockers = blockers
    for pk in approving & found.keys():
        found[pk].blockers = found[pk].blockers or {"approving": _("It is being approved.")}
    for standing in found.values():
        if not standing.responses:
            standing.blockers = {"empty": _("It has no responses.")}
        elif not standing.shown:
            standing.blockers = {"small": _("It has too few responses to be shown outside the unit.")}
    return list(found.values())


def _being_approved() -> set[UUID]:
    jobs = Job.objects.filter(kind=APPROVE, state__in=Job.ACTIVE).values_list("arguments", flat=True)
    return {UUID(item.partition("=")[0]) for arguments in jobs for item in arguments["items"]}


def partly_closed() -> QuerySet[Report]:
    """The drafts that wait for readers whose own report was closed, though its offering is approved."""
    versions = Report.objects.filter(series=OuterRef("series"))
    closed = Exists(versions.filter(state=Report.State.WITHDRAWN)) & ~Exists(versions.filter(state=Report.State.ISSUED))
    outgrown = versions.filter(~taught_alone(), state=Report.State.ISSUED, scope=Report.Scope.MODULE).exclude(
        tutor=None
    )
    undermined = versions.filter(state=Report.State.ISSUED, cells__withdrawn_at__isnull=False)
    return Report.objects.filter(
        closed | Exists(outgrown) | Exists(undermined), state=Report.State.DRAFT, offering__approved_at__isnull=False
    )


def _blockers(offerings: QuerySet[Offering], unbuilt: set[UUID]) -> dict[UUID, dict[str, str]]:
    blockers: dict[UUID, dict[str, str]] = defaultdict(dict)
    failures = backlog.failures() | {UUID(item): error for item, error in queue.failed_items(BUILD).items()}
    waiting = set(backlog.for_analysis(offerings))
    answers = Answer.objects.filter(**{f"{backlog.OFFERING}__in": offerings}, response__cell__withdrawn_at=None)
    stale, unchecked = ({pk for pk in own if pk} for own in staleness.outdated(answers))
    behind = upgrade.offerings_behind(offerings.filter(pk__in=stale))
    left = set(offerings.filter(pk__in=behind - waiting).exclude(approved_at=None).values_list("pk", flat=True))
    for pk in {*waiting, *behind, *unbuilt}:
        if pk in left:
            blockers[pk]["upgraded"] = _("It was analysed before Gnomi was upgraded.")
        elif pk in failures:
            blockers[pk]["failed"] = _("Its analysis failed: %(error)s") % {"error": failures[pk]}
        else:
            blockers[pk]["working"] = _("Its reports are being prepared.")
    for subject in Writing.objects.filter(state=Writing.State.WAITING).values_list("subject", flat=True):
        if ":" not in subject:
            blockers[UUID(subject)]["working"] = _("Its reports are being prepared.")
    for pk in unchecked:
        blockers[pk]["working"] = _("Gnomi is checking whether a change of rules or tutors touches its comments.")
    for pk in stale - behind:
        blockers[pk]["stale"] = _("The rules, the points or the tutor list changed after it was analysed.")
    for pk, count in backlog.for_review(offerings).items():
        words = ngettext("%(count)d sentence waits for review.", "%(count)d sentences wait for review.", count)
        blockers[pk]["review"] = words % {"count": count}
    unsettled = Teaching.objects.filter(class_group__offering__in=offerings).exclude(status=Teaching.Status.CONFIRMED)
    for pk in unsettled.values_list("class_group__offering", flat=True):
        blockers[pk]["teaching"] = _("Its tutors are not all confirmed.")
    return blockers
