"""The offerings, programmes and terms that have written summaries, and who may check them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from apps.accounts.access import Access
from apps.accounts.models import Role
from apps.surveys.gate import Audience
from apps.surveys.models import Offering

from ..access import visible_reports
from ..documents.rulings import shared_subject
from ..documents.written_text import subject_of
from ..models import Report, Writing


def homes(access: Access) -> QuerySet[Report]:
    """The unit's own report on each subject whose summaries a user may check. Its address stays through every build.

    It is shut to whoever teaches any offering that it is drawn from.
    """
    own = visible_reports(access).filter(audience=Audience.UNIT, class_group=None, state=Report.State.DRAFT)
    return own if access.has(Role.UNIT) else own.none()


def beside(report: Report) -> Q:
    """The condition on a report that it has this one's subject, whoever reads it."""
    return Q(term=report.term_id, programme=report.programme_id, offering=report.offering_id)


def home_of(access: Access, report: Report) -> Report | None:
    return homes(access).filter(beside(report)).select_related("term", "offering").first()


def latest(reports: Iterable[Report]) -> list[Report]:
    """Of current reports, those that readers are to have next: each draft, and each issued one without a draft."""
    return list({one.series: one for one in sorted(reports, key=lambda one: one.state == Report.State.DRAFT)}.values())


@dataclass
class Standing:
    """How many of a subject's questions have a text in each state."""

    home: Report
    # Whether anyone outside the unit reads any. What only the unit reads waits for no check.
    outward: bool = False
    unchecked: int = 0
    failed: int = 0
    being_written: int = 0

    @property
    def waits(self) -> bool:
        return bool(self.unchecked or self.failed)


def standings(access: Access, *, offering: Offering | None = None) -> list[Standing]:
    """Those that wait for the unit come first, and then the latest terms."""
    writings = Writing.objects.filter(subject=offering.pk.hex) if offering else Writing.objects.all()
    rows = writings.values_list("subject", "key", "section", "state")
    states = {(subject, key): (section, state) for subject, key, section, state in rows}
    if not states:
        return []
    among = {"offering": offering} if offering else {}
    current = Report.objects.filter(state__in=Report.CURRENT, **among)
    reports = list(current.only("series", "state", "audience", "term", "programme", "offering", "writings"))
    coming = {report.pk for report in latest(reports)}
    sections: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    outward = set()
    for report in (one for one in reports if one.writings):
        subject, outside = subject_of(report), report.audience != Audience.UNIT
        own = sections[shared_subject(subject)]
        outward |= {shared_subject(subject)} if outside else set()
        for section, state in (states[subject, key] for key in report.writings if (subject, key) in states):
            if report.pk in coming and (outside or state != Writing.State.WRITTEN):
                own[state].add(section)
    counted = (Writing.State.WRITTEN, Writing.State.FAILED, Writing.State.WAITING)
    checkable = homes(access).filter(**among).select_related("term")
    found = [
        Standing(home, subject in outward, *(len(sections[subject][state]) for state in counted))
        for home in checkable.order_by("-term__year__starts", "-term__position", "title")
        if (subject := shared_subject(subject_of(home))) in sections
    ]
    return sorted(found, key=lambda standing: not standing.waits)
