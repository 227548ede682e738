"""Which sentences a reviewer is shown, the gravest first, and which of them are decided together."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import Case, Prefetch, Q, QuerySet, When

from apps.accounts.access import Access
from apps.accounts.digests import digest
from apps.surveys import gate
from apps.surveys.models import Module, Offering, Programme, Term

from .. import backlog
from ..analysis import states
from ..analysis.states import ALERT
from ..engine.records import GIVES_AUTHOR_AWAY
from ..models import Decision, Sentence

OFFERING = f"answer__{backlog.OFFERING}"
WORD = re.compile(r"\w(?:[\w-]*\w)?")
# One that may give its author away is decided by itself, however mild: clearing it frees the whole answer.
_MILD = Q(severity="mild") & ~Q(alerts__has_key=GIVES_AUTHOR_AWAY)
# An alert that earlier models raised has no severity, and ranks as serious.
GRAVEST_FIRST = (
    Case(
        When(severity="urgent", then=0),
        When(_MILD, then=3),
        When(severity="mild", then=2),
        When(risk__gte=ALERT, then=1),
        default=4,
    ),
    "-risk",
    "pk",
)


def reviewable(
    access: Access,
    *,
    programme: Programme | None = None,
    term: Term | None = None,
    offering: Offering | None = None,
    answer: UUID | None = None,
) -> QuerySet[Sentence]:
    found = Sentence.objects.filter(answer__in=gate.unmasked_answers(access)).defer("reading", "vector")
    if answer:
        found = found.filter(answer=answer)
    if programme:
        found = found.filter(**{f"{OFFERING}__module__in": Module.objects.filter(programmes=programme)})
    if term:
        found = found.filter(answer__response__survey__term=term)
    return found.filter(**{OFFERING: offering}) if offering else found


def groups(sentences: QuerySet[Sentence]) -> list[list[UUID]]:
    """The flagged sentences. Those whose only fault is one doubtful word are a group; each alert stands alone."""
    return list(_groups(sentences).values())


def _groups(sentences: QuerySet[Sentence]) -> dict[object, list[UUID]]:
    flagged = sentences.filter(state=Sentence.State.FLAGGED).order_by(*GRAVEST_FIRST)
    found: dict[object, list[UUID]] = defaultdict(list)
    for pk, risk, start, findings, text in flagged.values_list("pk", "risk", "start", "findings", "answer__text"):
        words = frozenset(text[start + f["start"] : start + f["end"]] for f in findings if f["doubtful"])
        found[pk if risk >= ALERT else words].append(pk)
    return found


def alike(sentences: QuerySet[Sentence], sentence: Sentence) -> list[UUID]:
    """The other sentences that wait for the same doubtful words, whether or not this one still does."""
    words = frozenset(sentence.answer.text[start:end] for _, start, end in doubts(sentence))
    return [] if sentence.risk >= ALERT else [pk for pk in _groups(sentences).get(words, ()) if pk != sentence.pk]


def version(sentence: Sentence) -> str:
    """Digests of the answer's text, in which a card names places, and of what is hidden of the sentence and why."""
    own = (d for d in sentence.answer.decisions.all() if d.overlaps(sentence.start, sentence.end))
    withheld = sorted(decision.pk for decision in own if decision.action == Decision.Action.WITHHOLD)
    hidden = (sentence.state == Sentence.State.FLAGGED, sentence.masked, sorted(sentence.alerts), withheld)
    return f"{digest(sentence.answer.text)}:{digest(*hidden)}"


def mild(sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
    """The alerts that may be cleared together."""
    return sentences.filter(_MILD, state=Sentence.State.FLAGGED)


def doubts(sentence: Sentence) -> list[tuple[Sentence, int, int]]:
    return [
        (sentence, sentence.start + f["start"], sentence.start + f["end"]) for f in sentence.findings if f["doubtful"]
    ]


@dataclass(frozen=True)
class Piece:
    """A stretch of a sentence. A word or a finding has a span in the answer, and can be masked or unmasked."""

    text: str
    span: str = ""
    finding: dict[str, Any] | None = None


def pieces(sentence: Sentence) -> Iterator[Piece]:
    text, place = sentence.answer.text, sentence.start
    for finding in [*sentence.findings, None]:
        until = sentence.start + finding["start"] if finding else sentence.end
        for word in WORD.finditer(text, place, until):
            yield Piece(text[place : word.start()])
            yield Piece(word.group(), f"{word.start()}:{word.end()}")
            place = word.end()
        yield Piece(text[place:until])
        if finding:
            place = sentence.start + finding["end"]
            yield Piece(text[until:place], f"{until}:{place}", finding)


def places_of(word: str, sentence: Sentence, *, masked: bool) -> list[tuple[Sentence, int, int]]:
    """Where a sentence has this word, under a mask or in the open."""
    spans = (one.span for one in pieces(sentence) if one.span and one.text == word and bool(one.finding) == masked)
    return [(sentence, int(start), int(end)) for start, end in (span.split(":") for span in spans)]


@dataclass(frozen=True)
class Card:
    sentence: Sentence
    # The first few of the other sentences with the same word, and the keys of them all.
    others: list[Sentence]
    keys: Sequence[UUID]

    @property
    def repeats(self) -> int:
        return len(self.keys)

    @property
    def version(self) -> str:
        return version(self.sentence)

    @property
    def unlisted(self) -> int:
        return self.repeats - len(self.others)

    @property
    def before(self) -> str:
        return self.sentence.answer.text[: self.sentence.start]

    @property
    def after(self) -> str:
        return self.sentence.answer.text[self.sentence.end :]

    @property
    def pieces(self) -> list[Piece]:
        return list(pieces(self.sentence))

    @property
    def doubtful(self) -> list[str]:
        return [self.sentence.answer.text[start:end] for _, start, end in doubts(self.sentence)]

    @property
    def examples(self) -> list[str]:
        return [other.answer.text[other.start : other.end] for other in self.others]

    @cached_property
    def giveaways(self) -> list[Sentence]:
        """The sentences that hold back this one's answer, of which it may be one."""
        answer = self.sentence.answer
        return states.giveaways(answer.sentences.all(), list(answer.decisions.all()))

    @property
    def holds_answer(self) -> bool:
        return self.sentence in self.giveaways

    @property
    def stands_alone(self) -> bool:
        return len(self.sentence.answer.sentences.all()) == 1

    @property
    def withheld_for(self) -> str:
        own = [d for d in self.sentence.answer.decisions.all() if d.overlaps(self.sentence.start, self.sentence.end)]
        return next((decision.reason for decision in reversed(own) if decision.action == "withhold"), "")


def cards(sentences: QuerySet[Sentence], page: Sequence[Sequence[UUID]], *, examples: int = 8) -> list[Card]:
    wanted = [pk for group in page for pk in group[: 1 + examples]]
    loaded = sentences.select_related("answer__question", f"{OFFERING}__module", f"{OFFERING}__term")
    siblings = Prefetch("answer__sentences", Sentence.objects.only("answer", "start", "end", "state", "alerts"))
    found = loaded.prefetch_related("answer__decisions", "answer__referrals", siblings).in_bulk(wanted)
    return [
        Card(found[group[0]], [found[pk] for pk in group[1 : 1 + examples] if pk in found], group[1:])
        for group in page
        if group[0] in found
    ]
