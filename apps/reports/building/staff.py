"""Which of an offering's tutors its responses and questions are about."""

from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

from apps.surveys import naming
from apps.surveys.models import Offering, Question


class Staff:
    """`rated` pairs each class with the `tutors` of its responses. The offering comes with its teachings loaded."""

    def __init__(self, offering: Offering, rated: Iterable[tuple[UUID, str]], questions: Iterable[Question]) -> None:
        teachings = [teaching for group in offering.classes.all() for teaching in group.teachings.all()]
        self._teaching: dict[UUID, set[str]] = defaultdict(set)
        for teaching in teachings:
            self._teaching[teaching.class_group_id].add(teaching.tutor_id.hex)
        self._rated: dict[UUID, set[str]] = defaultdict(set)
        for group, tutors in rated:
            self._rated[group] |= {tutors} - {""}
        spellings = {teaching.tutor_id.hex: teaching.tutor.spellings for teaching in teachings}
        found = naming.candidates({question.text for question in questions}, spellings)
        self.named = {text: " ".join(one.tutor for one in named) for text, named in found.items()}

    def tie(self, group: UUID, tutors: str) -> str:
        """Whose alone a class's responses about these tutors are. Empty where they are all its tutors'."""
        keys, teaching = set(tutors.split()), self._teaching[group]
        if keys >= teaching.union(*map(str.split, self._rated[group])):
            return ""
        # A file that named one person throughout, whom the unit did not confirm, was about those who did teach.
        return "" if len(self._rated[group]) < 2 and keys.isdisjoint(teaching) else tutors
