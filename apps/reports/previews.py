"""Who will receive which of an offering's reports."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q

from apps.accounts.access import access_for
from apps.accounts.models import Role, User
from apps.surveys import gate
from apps.surveys.gate import Audience
from apps.surveys.models import Offering, Teaching, Tutor

from .models import Report


@dataclass(frozen=True)
class Reader:
    name: str
    role: str
    has_account: bool
    reports: list[Report]


def by_reader(offering: Offering, reports: Iterable[Report]) -> list[Reader]:
    """Each tutor and director, with the reports that they will have once what is drafted now is approved."""
    latest = {r.series: r for r in reports if r.state == Report.State.ISSUED}
    latest |= {r.series: r for r in reports if r.state == Report.State.DRAFT}

    def built_for(*audiences: str, tutor: Tutor | None = None) -> list[Report]:
        return [r for r in latest.values() if r.audience in audiences and r.tutor in (None, tutor)]

    confirmed = Q(teachings__class_group__offering=offering, teachings__status=Teaching.Status.CONFIRMED)
    readers = [
        Reader(
            tutor.name,
            str(Role.TUTOR.label),
            tutor.user is not None and access_for(tutor.user).once_open.has(Role.TUTOR),
            built_for(Audience.TUTOR, Audience.COLLEAGUES, tutor=tutor),
        )
        for tutor in Tutor.objects.filter(confirmed).select_related("user").distinct()
    ]
    directors = [str(user) for user in _directors(offering)]
    name = ", ".join(directors) or str(Audience.DIRECTOR.label)
    return [*readers, Reader(name, str(Role.DIRECTOR.label), bool(directors), built_for(Audience.DIRECTOR))]


def _directors(offering: Offering) -> Iterable[User]:
    posts = gate.directorships_of(offering.module)
    holders = User.objects.filter(pk__in=posts.values("user"))
    return (user for user in holders if access_for(user).once_open.has(Role.DIRECTOR))
