"""How many responses there could have been, which is the base of every response rate."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, F, QuerySet, Sum

from .models import Class


class Enrolment(NamedTuple):
    """`further` counts the forms that these students had besides one for each survey."""

    students: int
    further: int = 0

    @classmethod
    def of(cls, classes: Iterable[tuple[int | None, int]]) -> "Enrolment | None":
        """From each class's enrolment and `further_forms`. None unless every enrolment is known."""
        students = further = 0
        for enrolled, forms in classes:
            if enrolled is None:
                return None
            students, further = students + enrolled, further + enrolled * forms
        return cls(students, further) if students else None

    def possible(self, surveys: int = 1) -> int:
        return self.students * surveys + self.further


def further_forms(rated: Iterable[tuple[Hashable, str]]) -> int:
    """Co-tutors who are rated apart each have a form. `rated` gives the survey and `tutors` of a class's responses."""
    surveys: dict[Hashable, set[str]] = defaultdict(set)
    for survey, tutors in rated:
        surveys[survey] |= {tutors} - {""}
    return sum(max(len(tutors) - 1, 0) for tutors in surveys.values())


def by_offering(classes: QuerySet[Class]) -> dict[UUID, Enrolment]:
    """For each offering whose enrolment is known."""
    rows = classes.order_by().values_list("offering").annotate(Sum("enrolment"))
    counted = rows.annotate(
        further=Sum(F("enrolment") * F("further_forms")), known=Count("enrolment"), every=Count("pk")
    )
    return {pk: Enrolment(total, further) for pk, total, further, known, every in counted if total and known == every}
