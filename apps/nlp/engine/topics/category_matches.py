"""Matches the categories in which people coded a sample of answers to a model's topics."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import ceil

LEAST_SAMPLE, MOST_SAMPLE = 5, 10
# Short comments seldom have a phrase in this share of a topic's answers, so a caller may ask for less.
FREQUENT = 0.10
GOOD_FIT = 0.7


@dataclass(frozen=True, slots=True)
class Coded:
    """A sampled answer that someone has read: its main topic, the topics' phrases in it, and its categories."""

    topic: int
    phrases: frozenset[str]
    categories: frozenset[str]


@dataclass(frozen=True, slots=True)
class Match:
    """One topic against every category. `fits` gives the categories that each of its frequent phrases fits."""

    fits: dict[str, frozenset[str]]
    scores: dict[str, float]
    proposal: str | None


def sample_size(answers: int, percent: int) -> int:
    """How many of a corpus's first answers to code. Their order is already that of a random draw."""
    if not LEAST_SAMPLE <= percent <= MOST_SAMPLE:
        raise ValueError(f"A sample is {LEAST_SAMPLE} to {MOST_SAMPLE}% of the answers.")
    return ceil(answers * percent / 100)


def match(
    phrases: Mapping[str, float],
    categories: Sequence[str],
    coded: Sequence[Coded],
    *,
    judged: Mapping[str, Collection[str]] | None = None,
    frequent: float = FREQUENT,
) -> Match:
    """Scores each category by the share of a topic's frequent phrases that fit it.

    `phrases` gives the share of the topic's answers that hold each phrase. A phrase fits the categories that a person
    `judged` it to, or else those given to more than half of the coded answers that hold it. A tie proposes nothing.
    """
    judged = judged or {}
    fits = {
        phrase: frozenset(judged[phrase]) if phrase in judged else _majority(phrase, coded)
        for phrase, share in phrases.items()
        if share > frequent
    }
    scores = {name: sum(name in fit for fit in fits.values()) / max(len(fits), 1) for name in categories}
    best = [name for name, score in scores.items() if score > GOOD_FIT and score == max(scores.values())]
    return Match(fits, scores, best[0] if len(best) == 1 else None)


def proportions(topic: int, category: str, coded: Sequence[Coded]) -> tuple[float, float, float]:
    """The shares of the coded answers that are in the topic, in the category, and in both."""
    marks = [(answer.topic == topic, category in answer.categories) for answer in coded]
    total = max(len(marks), 1)
    return sum(a for a, _ in marks) / total, sum(b for _, b in marks) / total, sum(map(all, marks)) / total


def _majority(phrase: str, coded: Sequence[Coded]) -> frozenset[str]:
    holders = [answer for answer in coded if phrase in answer.phrases]
    votes = Counter(category for answer in holders for category in answer.categories)
    return frozenset(category for category, count in votes.items() if 2 * count > len(holders))
