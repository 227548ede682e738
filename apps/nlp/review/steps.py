"""A reviewer's step in words that can be checked: what was done, and to which sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict
from uuid import UUID

from apps.accounts.access import Access

from ..models import Decision, Sentence
from . import queue

EXAMPLES = 3


class Note(TypedDict):
    """It holds no text, so that a session may keep it once the decisions are gone."""

    action: str
    reason: str
    whole_answer: bool
    count: int
    spans: list[tuple[str, int, int]]


@dataclass(frozen=True)
class Step:
    action: str
    reason: str
    whole_answer: bool
    # The word that was masked or unmasked.
    word: str
    sentences: list[Sentence]
    more: int

    @property
    def name(self) -> str:
        return str(Decision.Action(self.action).label)

    @property
    def quoted(self) -> list[tuple[Sentence, str]]:
        return [(sentence, sentence.answer.text[sentence.start : sentence.end]) for sentence in self.sentences]


def note(examples: Sequence[Decision], count: int) -> Note:
    """`examples` are the first of a step's `count` decisions."""
    first, spans = examples[0], [(one.answer_id.hex, one.start, one.end) for one in examples[:EXAMPLES]]
    return Note(action=first.action, reason=first.reason, whole_answer=first.whole_answer, count=count, spans=spans)


def describe(access: Access, noted: Note) -> Step:
    """The step with its sentences as they are now. They are unmasked, so the caller logs the reading."""
    found, word = {}, ""
    for answer, start, end in noted["spans"]:
        within = queue.reviewable(access).filter(answer=UUID(answer), start__lt=end, end__gt=start)
        if sentence := within.select_related("answer").order_by("start").first():
            found[sentence.pk] = sentence
            if noted["action"] in Decision.MASKING:
                word = word or sentence.answer.text[start:end]
    more = noted["count"] - len(noted["spans"])
    return Step(noted["action"], noted["reason"], noted["whole_answer"], word, list(found.values()), more)
