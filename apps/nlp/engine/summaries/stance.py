"""Tell praise from complaint within one matter, so that neither cancels the other and each count is true."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ..records import Statement
from .corpus import NOUNS, Corpus, wording
from .qualities import quality
from .wordlists import JUDGING, NEGATIONS, QUALIFIERS

STANCES = ("keep", "change", "note")
# How sure the sentiment must be to count as an opinion.
SURE = 0.85
# And how sure to join an opinion that others gave on the same matter.
LEANS = 0.65
SURELY_PRAISE = 0.95
# The odds of praise start from so many answers on each side, are capped, and from `ONE_SIDED` settle bare mentions.
DOUBT, MOST_ODDS, ONE_SIDED = 3, 5, 3
FRAGMENT = 4
# So many neutral remarks on one matter are a theme of their own.
STANDS_ALONE = 8
_HEADING = re.compile(r"(?!what a |during|\w*thing)(?:how|what|when|why|that|the|\w{3,}ing)\b", re.IGNORECASE)
_JUDGING = JUDGING["en"].union(NEGATIONS["en"], *(words.get("en", ()) for words in QUALIFIERS.values()))


@dataclass(frozen=True, slots=True)
class Side:
    """The points that take one stance on one matter, the most typical first."""

    stance: str
    points: list[int]
    students: int


def opinion(statement: Statement, odds: float = 1, sure: float = SURE) -> str:
    """What a sentence says by itself, given the `odds` of praise against complaint among the answers around it.

    A few nouns only name a matter, whatever the sentiment head makes of them.
    """
    if statement.tags and statement.text.count(" ") < FRAGMENT and set(statement.tags) <= set(NOUNS):
        return "change" if statement.suggestion else "note"
    if _only_a_heading(statement):
        return "note"
    positive = odds * statement.positive / (odds * statement.positive + 1 - statement.positive)
    # Amid praise, "I liked that we could ask questions" is no request, whatever its "could" suggests.
    asks = statement.suggestion and not (odds > 1 and statement.sentiment == "positive" and positive >= SURELY_PRAISE)
    if asks or (statement.sentiment == "negative" and 1 - positive >= sure):
        return "change"
    return "keep" if statement.sentiment == "positive" and positive >= sure else "note"


def _only_a_heading(statement: Statement) -> bool:
    """English such as "How the bridge collapsed" or "Setting breakpoints" names a subject, however grim or bidding."""
    if statement.language != "en" or not _HEADING.match(statement.text):
        return False
    words = wording(statement.text).split()
    if words[0] == "the" and "VERB" in statement.tags:
        return False
    return _JUDGING.isdisjoint(words) and not any(quality(word, "en") for word in words)


def stance(statement: Statement, purpose: str, odds: float) -> str:
    """A bare "the videos" is praise under "what did you like?" and a complaint under "what should change?"."""
    if purpose == "general":
        return opinion(statement, odds)
    said = opinion(statement)
    if purpose == "positive":
        return "keep" if said == "note" or statement.sentiment == "positive" else said
    return "change" if said == "note" else said


def sides(corpus: Corpus, groups: Iterable[Sequence[int]]) -> Iterator[Side]:
    """Split each group by stance, so that nobody is counted on a side that they did not take."""
    odds = _odds(corpus)
    for group in groups:
        stances = {point: stance(corpus.points[point], corpus.purposes[point], odds) for point in group}
        if len(set(stances.values())) > 1:
            stances = _settled(corpus, stances, odds)
        yield from (side for side in _split(corpus, stances) if side.points)


def _odds(corpus: Corpus) -> float:
    """A question of no stated purpose often has one all the same, and its answers show which."""
    asked = zip(corpus.points, corpus.purposes, strict=True)
    counts = Counter(opinion(point) for point, purpose in asked if purpose == "general")
    return min(max((counts["keep"] + DOUBT) / (counts["change"] + DOUBT), 1 / MOST_ODDS), MOST_ODDS)


def _split(corpus: Corpus, stances: dict[int, str]) -> list[Side]:
    taken = {name: [point for point, own in stances.items() if own == name] for name in STANCES}
    return [Side(name, points, corpus.students(points)) for name, points in taken.items()]


def _settled(corpus: Corpus, stances: dict[int, str], odds: float) -> dict[int, str]:
    """Remarks join the opinion that they lean to. Where no opinion stands out, the group is one matter to note."""
    held = set(stances.values())
    for point, own in stances.items():
        if own == "note" and (leaning := opinion(corpus.points[point], odds, LEANS)) in held:
            stances[point] = leaning
    keep, change, note = _split(corpus, stances)
    weaker, stronger = sorted((keep, change), key=lambda side: side.students)
    prevails = (odds if stronger is keep else 1 / odds) >= ONE_SIDED
    if weaker.students < 2 and stronger.students < (2 if prevails else max(2, note.students)):
        return dict.fromkeys(stances, "note") if stronger.students < STANDS_ALONE else stances
    # Amid three complaints about the exam, a bare "the exam" is a fourth.
    if prevails or (weaker.students < 2 and note.students < STANDS_ALONE):
        return stances | dict.fromkeys(note.points, stronger.stance)
    return stances


def sentiment(statements: Iterable[Statement]) -> str:
    counts = Counter(statement.sentiment for statement in statements)
    fewer, more = sorted((counts["positive"], counts["negative"]))
    if 2 * counts["neutral"] > counts.total():
        return "neutral"
    if 2 * fewer >= more:
        return "mixed"
    return "positive" if counts["positive"] == more else "negative"
