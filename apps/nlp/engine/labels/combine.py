"""The labels of a whole text, from those of its sentences."""

from collections.abc import Sequence

import numpy as np

from ..records import ALERTS, EMOTIONS, MOODS, SEVERITIES, Labels

# What a sentence with no opinion counts for, beside one that has one.
_NEUTRAL_WEIGHT = 0.3
# A text whose chance of being positive is this close to a half is mixed, and is reported as neutral.
_MIXED = 0.1


def _blank() -> Labels:
    emotions, moods = dict.fromkeys(EMOTIONS, 1 / len(EMOTIONS)), dict.fromkeys(MOODS, 0.0)
    return Labels("neutral", 1.0, 0.5, emotions, moods, False, True, False, {})


def _mean(rows: Sequence[dict[str, float]], weights: Sequence[float]) -> dict[str, float]:
    return {key: round(float(np.average([row[key] for row in rows], weights=weights)), 4) for key in rows[0]}


def _sentiment(labels: Sequence[Labels], weights: Sequence[float]) -> tuple[str, float, float]:
    chances = np.clip([row.positive for row in labels], 0.001, 0.999)
    positive = float(1 / (1 + np.exp(-np.average(np.log(chances / (1 - chances)), weights=weights))))
    if all(row.sentiment == "neutral" for row in labels):
        return "neutral", float(np.average([row.confidence for row in labels], weights=weights)), positive
    if abs(positive - 0.5) < _MIXED:
        return "neutral", 1 - max(positive, 1 - positive), positive
    return "positive" if positive > 0.5 else "negative", max(positive, 1 - positive), positive


def combine(labels: Sequence[Labels], texts: Sequence[str]) -> Labels:
    """Average the sentences' chances, long and opinionated ones counting most. A text with none is a non-answer."""
    if len(labels) <= 1:
        return labels[0] if labels else _blank()
    weights = [
        max(len(text.split()), 1) ** 0.5 * (_NEUTRAL_WEIGHT if row.sentiment == "neutral" else 1)
        for row, text in zip(labels, texts, strict=True)
    ]
    sentiment, confidence, positive = _sentiment(labels, weights)
    fired = [name for name in ALERTS if any(name in row.alerts for row in labels)]
    return Labels(
        sentiment=sentiment,
        confidence=round(confidence, 4),
        positive=round(positive, 4),
        emotions=_mean([row.emotions for row in labels], weights),
        moods=_mean([row.moods for row in labels], weights),
        suggestion=any(row.suggestion for row in labels),
        non_answer=all(row.non_answer for row in labels),
        about_staff=any(row.about_staff for row in labels),
        alerts={name: max(row.alerts.get(name, 0.0) for row in labels) for name in fired},
        severity=max((row.severity for row in labels), key=("", *SEVERITIES).index),
    )
