"""Suggesting seed words by the clarity score, as in SETSum."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from ..records import Aspect
from .seeds import stems

# A word seen once says nothing about an aspect, and may point to the student who wrote it.
_LEAST_SENTENCES = 2


def _shares(counts: Counter[str], rarity: dict[str, float]) -> dict[str, float]:
    total = sum(count * rarity[term] for term, count in sorted(counts.items()))
    return {term: count * rarity[term] / total for term, count in counts.items()}


def _count(sentences: Iterable[Sequence[str]]) -> Counter[str]:
    return Counter(term for sentence in sentences for term in set(sentence))


def suggest_seeds(
    terms: Sequence[Sequence[str]], aspects: Sequence[Collection[str]], codebook: Sequence[Aspect], count: int = 10
) -> dict[str, list[tuple[str, float]]]:
    """For each aspect, the words that best set its sentences apart and are not yet seeds, with weights that sum to 1.

    `terms` and `aspects` hold each sentence's lemmas and aspect names. A word scores a log(a / t), where a is its share
    of the aspect's TF-IDF and t its share of the TF-IDF of all sentences.
    """
    everywhere = _count(terms)
    rarity = {term: 1 + math.log((1 + len(terms)) / (1 + seen)) for term, seen in everywhere.items()}
    overall = _shares(everywhere, rarity)
    suggestions = {}
    for aspect in codebook:
        inside = _count(words for words, names in zip(terms, aspects, strict=True) if aspect.name in names)
        known = [stems(seed) for seed in (aspect.name, *aspect.seeds)]
        scores = [
            (term, share * math.log(share / overall[term]))
            for term, share in _shares(inside, rarity).items()
            if inside[term] >= _LEAST_SENTENCES and share > overall[term] and stems(term) not in known
        ]
        best = sorted(scores, key=lambda pair: (-pair[1], pair[0]))[:count]
        total = sum(score for _, score in best)
        suggestions[aspect.name] = [(term, score / total) for term, score in best]
    return suggestions
