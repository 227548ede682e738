"""What a sentence's findings and alerts, and people's decisions and corrections, make of it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..engine.points.library import Library
from ..engine.records import GIVES_AUTHOR_AWAY, Override
from ..engine.summaries.shared_points import EVIDENCE
from ..models import Correction, Decision, Sentence

# The least risk of a sentence with an alert. Doubtful names rank below it.
ALERT = 2
# The chance of a point that the unit gives: enough for two to stand, but a plainer sentence is quoted first.
GIVEN = EVIDENCE / 2
MARKED_NON_ANSWER = "marked_non_answer"
NON_ANSWERS = (MARKED_NON_ANSWER, "non_answer", "says_nothing")


def risk(sentence: Sentence) -> float:
    if sentence.alerts:
        return round(ALERT + max(sentence.alerts.values()), 3)
    if sentence.failed:
        return ALERT
    return round(max((1 + finding["score"] for finding in sentence.findings if finding["doubtful"]), default=0), 3)


def settle(answer: Sequence[Sentence], decisions: Sequence[Decision]) -> None:
    """Set the risk and state of all the sentences of one answer. `decisions` are that answer's, oldest first."""
    for sentence in answer:
        sentence.risk = risk(sentence)
        verdicts = _standing(sentence, decisions)
        # If a re-run joins sentences, any withheld part withholds the whole, and a part nobody saw is not cleared.
        cleared = any(verdict.start <= sentence.start and sentence.end <= verdict.end for verdict in verdicts)
        if sentence.failed or any(verdict.action == Decision.Action.WITHHOLD for verdict in verdicts):
            sentence.state = Sentence.State.WITHHELD
        else:
            sentence.state = Sentence.State.FLAGGED if sentence.risk and not cleared else Sentence.State.CLEAR
    if giveaways(answer, decisions):
        for sentence in answer:
            if sentence.state == Sentence.State.CLEAR:
                sentence.state = Sentence.State.HELD


def giveaways(answer: Iterable[Sentence], decisions: Sequence[Decision]) -> list[Sentence]:
    """The sentences that may give the answer's author away, and so hold all of it back until they are cleared."""
    return [
        sentence
        for sentence in answer
        if sentence.state in (Sentence.State.FLAGGED, Sentence.State.WITHHELD)
        and (GIVES_AUTHOR_AWAY in sentence.alerts or any(d.whole_answer for d in _standing(sentence, decisions)))
    ]


def withheld(answer: Sequence[Sentence], decisions: Sequence[Decision]) -> list[Sentence]:
    """The sentences that the unit has decided nobody is to read: all, if one of them gives the author away."""
    own = [sentence for sentence in answer if sentence.state == Sentence.State.WITHHELD]
    return list(answer) if giveaways(own, decisions) else own


def _standing(sentence: Sentence, decisions: Iterable[Decision]) -> list[Decision]:
    """For each span of the sentence, the decision that cleared it last and all that have withheld it since."""
    spans: dict[tuple[int, int], list[Decision]] = defaultdict(list)
    for decision in decisions:
        if decision.overlaps(sentence.start, sentence.end):
            if decision.action == Decision.Action.CLEAR:
                spans[decision.start, decision.end] = [decision]
            elif decision.action == Decision.Action.WITHHOLD:
                spans[decision.start, decision.end].append(decision)
    return [decision for own in spans.values() for decision in own]


def overrides(decisions: Iterable[Decision]) -> tuple[Override, ...]:
    masking = (decision for decision in decisions if decision.action in Decision.MASKING)
    return tuple(Override(one.start, one.end, one.action == Decision.Action.MASK) for one in masking)


def correct(sentence: Sentence, corrections: Iterable[Correction], points: Library) -> None:
    """Lay the unit's corrections, oldest first, over the heads' labels.

    Whatever they say, a sentence that is left with a point about staff is about staff.
    """
    for correction in corrections:
        if not correction.overlaps(sentence.start, sentence.end):
            continue
        if correction.field == "sentiment":
            sentence.sentiment, sentence.confidence = correction.value, 1.0
            sentence.positive = {"positive": 1.0, "negative": 0.0}.get(correction.value, 0.5)
        elif correction.field == "points":
            found = {point: [max(chance, GIVEN), *clause] for point, chance, *clause in sentence.points}
            # A sentence that is moved from one point to another takes its clause along.
            left = [clause for point, (_chance, *clause) in found.items() if point not in correction.value]
            given = (GIVEN, *(left[0] if left else (0, len(sentence.masked))))
            sentence.points = [[point, *found.get(point, given)] for point in correction.value]
        elif correction.field != "non_answer":
            setattr(sentence, correction.field, correction.value)
        elif correction.value:
            sentence.dropped = MARKED_NON_ANSWER
        elif sentence.dropped.startswith(NON_ANSWERS):
            sentence.dropped = ""
    sentence.about_staff |= any(points[point].about_staff for point, *_ in sentence.points if point in points)
