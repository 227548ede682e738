"""Whether the sentences that a statement cites say what it says.

An encoder sees that two sentences share a matter, in any pair of languages, but hardly notices a "not", an opposite
or one added detail. So each clause must also find its content words in the sources, and point the same way.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .clauses import Clause, Word

# The weights and thresholds were set on training/examples/citations/tuning.jsonl.
# A word's meaning in its sentence counts for more than its meaning alone.
IN_PLACE = 0.65
# Of a clause's cosine, the mean support of its words, and the support of its least supported noun.
WEIGHTS = (0.2, 0.5, 0.3)
SUPPORT = 0.5
# Source clauses this close to the best match speak of the same thing.
NEAR_BEST = 0.2
CLEARLY_NEARER = 0.4
CLEAR_VALENCE = 0.5
NEARLY_THE_SAME_WORDS = 0.72
THE_SAME_WORDS = 0.9
# A source's vote when it says the same or the opposite in so many words. Sentiment alone gives 1 or -1.
OUTRIGHT, DENIED = 2.0, -3.0


class Verdict(NamedTuple):
    """`objection` is empty if the statement stands. `supporting` then holds the positions of the sources that do."""

    objection: str
    supporting: tuple[int, ...] = ()


def check(statement: Sequence[Clause], sources: Sequence[Sequence[Clause]]) -> Verdict:
    """Hold a statement against the sentences that it cites, each as `clauses.read` gives it."""
    evidence = [clause for source in sources for clause in source]
    origins = [position for position, source in enumerate(sources) for _ in source]
    if not statement or not evidence:
        return Verdict("unsupported")
    supporting: set[int] = set()
    for claim in statement:
        if np.dot(WEIGHTS, _support(claim, evidence)) < SUPPORT or _misplaced(claim, sources):
            return Verdict("unsupported")
        fits = [float(claim.meaning @ source.meaning) + _overlap(claim, source) for source in evidence]
        near = [index for index, fit in enumerate(fits) if fit >= max(fits) - 2 * NEAR_BEST]
        votes = {index: _agreement(claim, evidence[index]) for index in near}
        balance = sum(vote * (fits[index] - max(fits) + 2 * NEAR_BEST) for index, vote in votes.items())
        # One sentence that says the same outright is support, whatever the others say.
        if balance < 0 and OUTRIGHT not in votes.values():
            return Verdict("contradicted")
        supporting |= {origins[index] for index, vote in votes.items() if vote >= 0}
    return Verdict("", tuple(sorted(supporting)))


def _support(claim: Clause, evidence: Sequence[Clause]) -> tuple[float, float, float]:
    attested = frozenset().union(*(source.directions for source in evidence))
    # That something is "too long" in both says nothing about whether it is the same thing.
    words = [word for word in claim.words if not word.directions & attested] or list(claim.words)
    found = _nearest(words, [word for source in evidence for word in source.words])
    nouns = found[[word.noun for word in words]]
    cosine = max(float(claim.meaning @ source.meaning) for source in evidence)
    return cosine, float(found.mean()), float(nouns.min() if len(nouns) else found.mean())


def _misplaced(claim: Clause, sources: Sequence[Sequence[Clause]]) -> bool:
    """Whether the claim calls the videos hard, when one sentence calls them short and another the exam hard."""
    nouns = [word for word in claim.words if word.noun and not word.directions]
    saying_so: list[Word] = []
    others: list[Word] = []
    for source in sources:
        said = frozenset().union(*(clause.directions for clause in source))
        # A sentence that passes no verdict of its own may well be about the same thing in other words.
        if said:
            (saying_so if said & claim.directions else others).extend(w for clause in source for w in clause.words)
    if not (nouns and saying_so and others):
        return False
    return bool(_nearest(nouns, others).max() - _nearest(nouns, saying_so).max() > CLEARLY_NEARER)


def _nearest(words: Sequence[Word], among: Sequence[Word]) -> np.ndarray:
    """For each word, how like it the nearest of the others is."""
    in_place = np.array([word.in_place for word in words]) @ np.array([word.in_place for word in among]).T
    alone = np.array([word.alone for word in words]) @ np.array([word.alone for word in among]).T
    return (IN_PLACE * in_place + (1 - IN_PLACE) * alone).max(axis=1)


def _overlap(claim: Clause, source: Clause) -> float:
    return float(_nearest(claim.words, source.words).mean())


def _agreement(claim: Clause, source: Clause) -> float:
    """Above zero where two clauses on one matter point the same way, and below it where they are opposed."""
    opposed = {(axis, -sign) for axis, sign in claim.directions}
    if balance := len(claim.directions & source.directions) - len(opposed & source.directions):
        return OUTRIGHT if balance > 0 else DENIED
    if min(abs(claim.valence), abs(source.valence)) >= CLEAR_VALENCE:
        # Two complaints agree even if only one has a "not", as "got no reply" and "was ignored" do.
        if claim.valence * source.valence < 0:
            return -1.0
        if claim.request != source.request or (not claim.request and _overlap(claim, source) < THE_SAME_WORDS):
            return 1.0
    # To ask for a thing agrees with saying that it is not there.
    denied = (claim.negated != claim.request) != (source.negated != source.request)
    if denied and _overlap(claim, source) >= NEARLY_THE_SAME_WORDS:
        return DENIED
    return 1.0 if claim.request and source.request else 0.0
