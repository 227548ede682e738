"""A response on its way in, before it has a class in the catalogue."""

from dataclasses import dataclass
from typing import NamedTuple

# The lanes of whole responses and of comments kept apart from their ratings. A lone answer's lane is its question's.
WHOLE, COMMENTS = "", "#comments"


class Place(NamedTuple):
    """Where a response belongs, as the file says it. Any part may be empty."""

    module: str = ""
    module_name: str = ""
    programme: str = ""
    term: str = ""
    group: str = ""
    tutors: tuple[str, ...] = ()
    enrolment: int | None = None


@dataclass(slots=True)
class Response:
    """`ratings` and `answers` are keyed by `Question.key`. `consent` is None where the file does not say.

    Where a file names no respondent, its answers are dealt out to as many responses as its most answered question
    has. Such a response is not `linked`: its parts may come from different students.
    """

    place: Place
    consent: bool | None
    ratings: dict[str, int]
    answers: dict[str, str]
    linked: bool = True


class Part(NamedTuple):
    """What one row holds. Parts of one class that are in different lanes may come from the same student."""

    table: str
    row: int
    lane: str
    respondent: str
    response: Response
