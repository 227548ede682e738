"""What a sentence's findings and alerts, and people's decisions and corrections, make of it."""

from collections.abc import Iterable

from .models import Correction, Decision, Sentence

MARKED_NON_ANSWER = "marked_non_answer"
NON_ANSWERS = (MARKED_NON_ANSWER, "non_answer", "says_nothing")


def risk(sentence: Sentence) -> float:
    if sentence.alerts:
        return round(2 + max(sentence.alerts.values()), 3)
    if sentence.failed:
        return 2
    return round(max((1 + finding["score"] for finding in sentence.findings if finding["doubtful"]), default=0), 3)


def settle(sentence: Sentence, decisions: Iterable[Decision]) -> None:
    """Set the sentence's risk and state. `decisions` are its answer's, oldest first."""
    sentence.risk = risk(sentence)
    verdicts = [
        decision
        for decision in decisions
        if decision.action in (Decision.Action.CLEAR, Decision.Action.WITHHOLD)
        and decision.overlaps(sentence.start, sentence.end)
    ]
    # If a re-run joins sentences, any withheld part withholds the whole, and a part nobody saw is not cleared.
    latest = {(decision.start, decision.end): decision.action for decision in verdicts}
    cleared = any(start <= sentence.start and sentence.end <= end for start, end in latest)
    if sentence.failed or Decision.Action.WITHHOLD in latest.values():
        sentence.state = Sentence.State.WITHHELD
    else:
        sentence.state = Sentence.State.FLAGGED if sentence.risk and not cleared else Sentence.State.CLEAR


def correct(sentence: Sentence, corrections: Iterable[Correction]) -> None:
    """Lay the unit's corrections, oldest first, over the heads' labels."""
    for correction in corrections:
        if not correction.overlaps(sentence.start, sentence.end):
            continue
        if correction.field == "sentiment":
            sentence.sentiment, sentence.confidence = correction.value, 1.0
            sentence.positive = {"positive": 1.0, "negative": 0.0}.get(correction.value, 0.5)
        elif correction.field != "non_answer":
            setattr(sentence, correction.field, correction.value)
        elif correction.value:
            sentence.dropped = MARKED_NON_ANSWER
        elif sentence.dropped.startswith(NON_ANSWERS):
            sentence.dropped = ""
