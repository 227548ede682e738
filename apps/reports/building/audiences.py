"""What each audience may be told. Material is narrowed here, before anything is counted or summarised."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from uuid import UUID

from apps.surveys import cells
from apps.surveys.gate import Audience
from apps.surveys.models import Question

from ..documents import sparse
from ..documents.material import Comment, Line, Material
from .loading import Placed


@dataclass(frozen=True)
class Reader:
    """An audience and, for a class's own tutor, which tutor. What is said of a tutor reaches no other tutor.

    Tutors are given by their keys, joined as `tutors_key` joins them.
    """

    audience: str
    tutor: UUID | None = None

    @property
    def knows_of_all(self) -> bool:
        return self.audience in (Audience.UNIT, Audience.DIRECTOR)

    def questions(self, questions: Iterable[Question], named: Mapping[str, str]) -> list[Question]:
        """`named` gives the tutor whom a question's own wording names."""
        return [
            question
            for question in questions
            if self.may_know_of(named.get(question.text, ""))
            and not (self.audience == Audience.COLLEAGUES and question.concerns_tutor)
        ]

    def may_know_of(self, tutors: str) -> bool:
        """Whether what is tied to these tutors, if to any, may be shown."""
        if not tutors or self.knows_of_all:
            return True
        return self.tutor is not None and self.tutor.hex in tutors.split()

    def material(
        self, everything: Material, placed: Iterable[Placed], names: Mapping[str, str] | None = None
    ) -> Material:
        """With `names`, what is tied to co-tutors stays apart under their names; without, it is pooled."""

        def called(tutors: str) -> str:
            return ", ".join(sorted(names.get(key, "") for key in tutors.split())) if names else ""

        tallies = [replace(t, tutor=called(t.tutor)) for t in everything.tallies if self.may_know_of(t.tutor)]
        known = [item for item in placed if self.may_know_of(item.tutors)]
        comments = [
            Comment(item.question, lines, (item.cell, item.tutors), called(item.tutors))
            for item in known
            if (lines := self.lines(item.lines)) or self.knows_of_all
        ]
        told_apart = cells.told_apart(item.source for item in known)
        material = replace(everything, tallies=tallies, comments=comments, told_apart=told_apart)
        return material if self.audience == Audience.UNIT else sparse.concealed(material)

    def lines(self, lines: tuple[Line, ...]) -> tuple[Line, ...]:
        if self.knows_of_all:
            return lines
        if self.audience == Audience.COLLEAGUES:
            return tuple(line for line in lines if not line.about_staff)
        kept = []
        # After another tutor is named, "she was always late" is about that tutor, until the reader is named again.
        of_another = False
        for line in lines:
            if line.names:
                of_another = not all(any(map(self.may_know_of, people)) for people in line.names)
            if not (of_another and (line.names or line.about_staff)):
                kept.append(line)
        return tuple(kept)
