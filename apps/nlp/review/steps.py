"""A reviewer's step in words that can be checked: what was done, and to which sentences."""

from dataclasses import dataclass
from typing import TypedDict
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from apps.accounts.access import Access

from ..models import Decision, Sentence
from . import queue

EXAMPLES = 3


class Note(TypedDict):
    """It holds no text, so that a session may keep it once the decisions are gone."""

    action: str
    reason: str
    whole_answer: bool
    # Of sentences.
    count: int
    spans: list[tuple[str, int, int]]


@dataclass(frozen=True)
class Step:
    action: str
    reason: str
    whole_answer: bool
    # Those that were masked or unmasked.
    words: list[str]
    sentences: list[Sentence]
    more: int

    @property
    def name(self) -> str:
        return str(Decision.Action(self.action).label)

    @property
    def quoted(self) -> list[tuple[Sentence, str]]:
        return [(sentence, sentence.answer.text[sentence.start : sentence.end]) for sentence in self.sentences]


def note(step: QuerySet[Decision]) -> Note | None:
    """Of one step's decisions. A sentence may have several of them."""
    if not (examples := list(step[: EXAMPLES * 4])):
        return None
    touching = step.filter(answer=OuterRef("answer"), start__lt=OuterRef("end"), end__gt=OuterRef("start"))
    count = Sentence.objects.filter(Exists(touching), answer__in=step.values("answer")).count()
    first, spans = examples[0], [(one.answer_id.hex, one.start, one.end) for one in examples]
    return Note(action=first.action, reason=first.reason, whole_answer=first.whole_answer, count=count, spans=spans)


def describe(access: Access, noted: Note) -> Step:
    """The step with its sentences as they are now. They are unmasked, so the caller logs the reading."""
    found: dict[UUID, Sentence] = {}
    words = []
    answers = queue.reviewable(access).filter(answer__in={answer for answer, *_span in noted["spans"]})
    loaded = list(answers.select_related("answer").order_by("start"))
    for answer, start, end in noted["spans"]:
        for sentence in loaded:
            within = sentence.answer_id.hex == answer and sentence.start < end and start < sentence.end
            if within and (sentence.pk in found or len(found) < EXAMPLES):
                found[sentence.pk] = sentence
                words += [sentence.answer.text[start:end]] if noted["action"] in Decision.MASKING else []
    action, more = noted["action"], max(noted["count"] - len(found), 0)
    return Step(action, noted["reason"], noted["whole_answer"], [*dict.fromkeys(words)], [*found.values()], more)
