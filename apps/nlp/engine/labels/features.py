"""What the heads see of a sentence besides its vector: the question's purpose, cue words and hashed words."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from ..records import PURPOSES
from ..text import fold
from .cues import CUES, cues_of, phrases

_LENGTHS = (0, 1, 2, 3, 5, 8, 14)
_PAIRS = (
    *(("insult", "staff"), ("insult", "third_person"), ("bias", "group")),
    *(("staff", "group"), ("third_person", "group")),
    *(("sexual", "self"), ("threat", "self"), ("crisis", "self"), ("identity", "self"), ("unique", "self")),
    *(("unique", "identity"), ("negator", "wish"), ("nothing", "wish"), ("wish", "more"), ("wish", "good")),
)
_NAMED = (
    *CUES,
    *(f"{first}&{second}" for first, second in _PAIRS),
    *("not good", "not bad", "good twice", "bad twice", "mostly good", "mostly bad", "but good", "but bad"),
    *(f"length {length}" for length in _LENGTHS),
    *(f"opens {cue}" for cue in ("more", "wish", "nothing", "negator")),
    *(f"short {cue}" for cue in ("good", "bad", "nothing", "empty", "more")),
    *(f"{purpose} {cue}" for purpose in PURPOSES for cue in ("any", "nothing", "more", "good", "bad")),
)
COLUMNS = {name: column for column, name in enumerate(_NAMED)}
BUCKETS = 1 << 15
WIDTH = len(COLUMNS) + BUCKETS

_TOKEN = re.compile(r"\[\w+\]|\w+|[^\w\s'’\ufe0f]")
_CLAUSE_ENDS = frozenset(",.;:!?()")
_NEGATION_REACH = 4
_SHORT = 4
_STEM = 5
_LENGTH_NAMES = [f"length {max(edge for edge in _LENGTHS if edge <= words)}" for words in range(_LENGTHS[-1] + 1)]


def _bucket(feature: str) -> int:
    return len(COLUMNS) + crc32(feature.encode(errors="replace")) % BUCKETS


@lru_cache(maxsize=1 << 16)
def _token(token: str) -> tuple[str, frozenset[str], tuple[int, int], tuple[int], int]:
    """A token's folded form, its cues, its columns when plain and when negated, and its hash for pairs."""
    word = fold(token)
    stem = word[:_STEM]
    return word, cues_of(word), (_bucket(word), _bucket(stem + "*")), (_bucket("¬" + stem),), _bucket(word)


def _polarity(good: int, bad: int) -> list[str]:
    names = ["mostly good"] * (good > bad) + ["mostly bad"] * (bad > good)
    return names + ["good twice"] * (good > 1) + ["bad twice"] * (bad > 1)


def _describe(text: str, purpose: str) -> tuple[set[str], set[int]]:
    tokens = [_token(token) for token in _TOKEN.findall(text.replace("n't", " not").replace("n’t", " not"))]
    names: set[str] = set()
    columns: set[int] = set()
    pairs = phrases()
    reach = good = bad = words = 0
    previous, contrasted = "", False
    for word, cues, plain, negated, _ in tokens:
        if phrase := pairs.get(f"{previous}_{word}"):
            cues = cues | phrase
        previous = word
        words += len(word) > 1 or word.isalnum()
        columns.update(negated if reach else plain)
        if "good" in cues or "bad" in cues:
            said = "bad" if "bad" in cues else "good"
            pleased = (said == "good") != bool(reach)
            good, bad = good + pleased, bad + (not pleased)
            names.add(f"not {said}" if reach else said)
            if contrasted:
                names.add("but good" if pleased else "but bad")
            cues = cues - {"good", "bad"}
        names |= cues
        contrasted = contrasted or "contrast" in cues
        if "negator" in cues:
            reach = _NEGATION_REACH
        elif reach:
            reach = 0 if word in _CLAUSE_ENDS or "contrast" in cues else reach - 1
    columns.update(len(COLUMNS) + (first[4] * 8191 + second[4]) % BUCKETS for first, second in pairwise(tokens))
    derived = [f"{purpose} any", _LENGTH_NAMES[min(words, _LENGTHS[-1])], *_polarity(good, bad)]
    derived += [f"{first}&{second}" for first, second in _PAIRS if first in names and second in names]
    derived += [f"{purpose} {cue}" for cue in names]
    if tokens:
        derived += [f"opens {cue}" for cue in tokens[0][1]]
        columns.add(_bucket("^" + tokens[0][0][-2:]))
    if words <= _SHORT:
        derived += [f"short {cue}" for cue in names]
        columns.update(_bucket(f"{purpose} {token[0]}") for token in tokens)
    return names.union(derived), columns


def text_features(texts: Sequence[str], purposes: Sequence[str]) -> csr_array:
    """One row a text: 1 in each named column that applies, then its hashed words scaled to unit length."""
    indices: list[int] = []
    values: list[float] = []
    ends = [0]
    for text, purpose in zip(texts, purposes, strict=True):
        if purpose not in PURPOSES:
            raise ValueError(f"A question's purpose is one of {', '.join(PURPOSES)}, not {purpose!r}.")
        names, hashed = _describe(text, purpose)
        named = sorted(COLUMNS[name] for name in names if name in COLUMNS)
        indices += named + sorted(hashed)
        values += [1.0] * len(named) + [max(len(hashed), 1) ** -0.5] * len(hashed)
        ends.append(len(indices))
    return csr_array((np.array(values, np.float32), np.array(indices, np.int32), ends), shape=(len(texts), WIDTH))
