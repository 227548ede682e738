"""Cuts a sentence into clauses, at punctuation and conjunctions. The rules are the same for every language."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..records import Span
from ..text import fold

LEAST_WORDS = 3
# Each clause's vector is stored, so a sentence that never ends gets longer clauses and not more of them.
MOST_CLAUSES = 12
_PAUSE = re.compile(r"[,;:(·–—…]|\s-|-\s|\.\.|[.!?)]\s")
# However it is typed, "è" folds to "e" (and).
_ITALIAN_IS = re.compile(r"[èé]|e['’\u0300\u0301]", re.IGNORECASE)
_CONJUNCTIONS = frozenset(
    fold(
        "and but because although though while whereas so however yet except plus also "
        "και κι αλλά όμως επειδή γιατί διότι ενώ ωστόσο επίσης kai alla omws omos "
        "y pero porque aunque mientras además e ed ma però perché mentre sebbene inoltre"
    ).split()
)


def first_words(text: str, words: Sequence[Span]) -> list[int]:
    """Which word opens each clause after the first."""
    least = max(LEAST_WORDS, -(-len(words) // MOST_CLAUSES))
    found = [0]
    for place in range(least, len(words) - least + 1):
        if place - found[-1] >= least:
            start, end = words[place]
            joins = fold(text[start:end]) in _CONJUNCTIONS and not _ITALIAN_IS.match(text, start)
            if joins or _PAUSE.search(text, words[place - 1][1], start):
                found.append(place)
    return found[1:]


def spans(text: str, words: Sequence[Span]) -> list[Span]:
    """Where each clause starts and ends, without the punctuation between two."""
    cuts = first_words(text, words)
    edges = [0, *(words[place][0] for place in cuts), len(text)]
    # A mask opens with a bracket, which is no part of its word.
    edges = [edge - (text[edge - 1 : edge] == "[") for edge in edges]
    return [(start, start + len(text[start:end].rstrip(" \t\r\n,;:(·–—-")) or end) for start, end in pairwise(edges)]
