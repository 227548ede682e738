"""What a document is composed from, whether it came from the database or straight from a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from apps.nlp.engine.records import Statement

Document = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Asked:
    """A question. `key` is the same in every report that holds it."""

    key: str
    text: str
    is_rating: bool
    points: int = 0
    labels: tuple[str, ...] = ()
    direction: str = "high"
    dimension: str = ""
    purpose: str = "general"
    overall: bool = False


@dataclass(frozen=True, slots=True)
class Tally:
    """The answers that `responses` students gave to one rating. `tutor` names a co-tutor who is shown apart."""

    question: str
    responses: int
    answers: Mapping[str, int]
    tutor: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """A sentence. `statement` is None unless it is cleared; `used` says that no rule dropped it either."""

    key: str
    statement: Statement | None
    used: bool
    about_staff: bool = False
    # The keys of the tutors whom each name in it may mean.
    names: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True, slots=True)
class Comment:
    question: str
    lines: tuple[Line, ...]


@dataclass(frozen=True, slots=True)
class Material:
    questions: Sequence[Asked]
    responses: int
    tallies: Sequence[Tally] = ()
    comments: Sequence[Comment] = ()
    enrolled: int | None = None
    left_out: int = 0


@dataclass(frozen=True, slots=True)
class Options:
    language: str
    method: str = "semantic"
    per_cluster: int = 2
    # What a reader is told of the rules and models behind the document.
    record: Mapping[str, Any] = field(default_factory=dict)
