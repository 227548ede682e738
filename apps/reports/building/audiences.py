"""What each audience may be told. Material is narrowed here, before anything is counted or summarised."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from apps.surveys.gate import Audience
from apps.surveys.models import Question

from ..documents.material import Comment, Line, Tally
from .loading import Placed


@dataclass(frozen=True)
class Reader:
    """An audience and, for a class's own tutor, which tutor. What is said of a tutor reaches no other tutor."""

    audience: str
    tutor: UUID | None = None

    def questions(self, questions: Iterable[Question]) -> list[Question]:
        return [q for q in questions if not (self.audience == Audience.COLLEAGUES and q.concerns_tutor)]

    def may_know_of(self, tutor: str) -> bool:
        """Whether what is tied to the tutor with this key, if to any, may be shown."""
        if not tutor or self.audience in (Audience.UNIT, Audience.DIRECTOR):
            return True
        return self.tutor is not None and self.tutor.hex == tutor

    def tallies(self, tallies: Iterable[Tally], names: Mapping[str, str] | None) -> list[Tally]:
        """With `names`, co-tutors' ratings stay apart under their names; without, they are pooled."""
        return [
            replace(tally, tutor=names.get(tally.tutor, "") if names else "") if tally.tutor else tally
            for tally in tallies
            if self.may_know_of(tally.tutor)
        ]

    def comments(self, placed: Iterable[Placed]) -> list[Comment]:
        comments = (item.comment for item in placed if self.may_know_of(item.tutor.hex if item.tutor else ""))
        if self.audience in (Audience.UNIT, Audience.DIRECTOR):
            return list(comments)
        return [Comment(c.question, lines) for c in comments if (lines := self._lines(c.lines))]

    def _lines(self, lines: Sequence[Line]) -> tuple[Line, ...]:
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
