"""Tell praise from complaint within one matter, so that neither cancels the other and each count is true."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..records import Statement
from .corpus import Corpus

STANCES = ("keep", "change", "note")
# How sure the sentiment must be to go against what the question asked for.
AGAINST_THE_QUESTION = 0.85


@dataclass(frozen=True, slots=True)
class Side:
    """The points that take one stance on one matter, the most typical first."""

    stance: str
    points: list[int]
    students: int


def stance(statement: Statement, purpose: str) -> str:
    """A bare "the videos" is praise under "what did you like?" and a complaint under "what should change?"."""
    if purpose == "positive":
        against = statement.sentiment == "negative" and 1 - statement.positive >= AGAINST_THE_QUESTION
        return "change" if against or (statement.suggestion and statement.sentiment != "positive") else "keep"
    if statement.suggestion:
        return "change"
    if purpose in ("negative", "suggestion"):
        return "keep" if statement.sentiment == "positive" and statement.positive >= AGAINST_THE_QUESTION else "change"
    return {"positive": "keep", "negative": "change"}.get(statement.sentiment, "note")


def sides(corpus: Corpus, group: Sequence[int], purpose: str) -> list[Side]:
    """Split a group by stance. A side to keep or change holds only sentences that say so.

    Where no opinion is shared widely enough to stand alone, the group stays whole, as a matter to note.
    """
    by_stance: dict[str, list[int]] = {}
    for point in group:
        by_stance.setdefault(stance(corpus.points[point], purpose), []).append(point)
    found = [Side(name, by_stance[name], corpus.students(by_stance[name])) for name in STANCES if name in by_stance]
    if len(found) == 1 or any(side.students > 1 and side.stance != "note" for side in found):
        return found
    return [Side("note", list(group), corpus.students(group))]


def sentiment(statements: Iterable[Statement]) -> str:
    counts = Counter(statement.sentiment for statement in statements)
    fewer, more = sorted((counts["positive"], counts["negative"]))
    if 2 * counts["neutral"] > counts.total():
        return "neutral"
    if 2 * fewer >= more:
        return "mixed"
    return "positive" if counts["positive"] == more else "negative"
