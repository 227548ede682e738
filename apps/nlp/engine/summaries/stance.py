"""Tell praise from complaint within one matter, so that neither cancels the other and each count is true."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..records import Statement
from .corpus import NOUNS, Corpus

STANCES = ("keep", "change", "note")
# How sure the sentiment must be to count as an opinion.
SURE = 0.85
FRAGMENT = 4
# So many neutral remarks on one matter are a theme of their own.
STANDS_ALONE = 8


@dataclass(frozen=True, slots=True)
class Side:
    """The points that take one stance on one matter, the most typical first."""

    stance: str
    points: list[int]
    students: int


def opinion(statement: Statement) -> str:
    """What a sentence says by itself. A few nouns only name a matter, whatever the sentiment head makes of them."""
    if statement.tags and statement.text.count(" ") < FRAGMENT and set(statement.tags) <= set(NOUNS):
        return "change" if statement.suggestion else "note"
    if statement.suggestion or (statement.sentiment == "negative" and 1 - statement.positive >= SURE):
        return "change"
    return "keep" if statement.sentiment == "positive" and statement.positive >= SURE else "note"


def stance(statement: Statement, purpose: str) -> str:
    """A bare "the videos" is praise under "what did you like?" and a complaint under "what should change?"."""
    said = opinion(statement)
    if purpose == "positive" and (said == "note" or statement.sentiment == "positive"):
        return "keep"
    return "change" if purpose in ("negative", "suggestion") and said == "note" else said


def sides(corpus: Corpus, group: Sequence[int], purpose: str) -> list[Side]:
    """Split a group by stance, so that nobody is counted on a side that they did not take.

    Where no opinion stands out, the group stays whole, as a matter to note.
    """

    def side(name: str) -> Side:
        points = [point for point in group if stances[point] == name]
        return Side(name, points, corpus.students(points))

    stances = {point: stance(corpus.points[point], purpose) for point in group}
    if len(taken := set(stances.values())) == 1:
        return [side(*taken)]
    keep, change, note = map(side, STANCES)
    weaker, stronger = sorted((keep, change), key=lambda found: found.students)
    if note.students < STANDS_ALONE and weaker.students < 2:
        if stronger.students < max(2, note.students):
            return [Side("note", list(group), corpus.students(group))]
        # Amid three complaints about the exam, a bare "the exam" is a fourth.
        stances |= dict.fromkeys(note.points, stronger.stance)
    return [found for found in map(side, STANCES) if found.points]


def sentiment(statements: Iterable[Statement]) -> str:
    counts = Counter(statement.sentiment for statement in statements)
    fewer, more = sorted((counts["positive"], counts["negative"]))
    if 2 * counts["neutral"] > counts.total():
        return "neutral"
    if 2 * fewer >= more:
        return "mixed"
    return "positive" if counts["positive"] == more else "negative"
