"""What the heads see of a sentence besides its vector: the question's purpose, hashed words, and cue words.

A cue is a list of words that hint at a label. The heads learn how much each list counts.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from .. import shipped
from ..records import PURPOSES
from ..text import fold

CUES = (
    *("good", "bad", "negator", "contrast", "excess", "wish", "more", "nothing", "empty", "staff", "third_person"),
    *("self", "joy", "anger", "fear", "sadness", "laugh", "insult", "group", "bias", "sexual", "threat", "crisis"),
    *("identity", "unique"),
)

# Greek typed in Latin letters follows either the sound or the look of each letter.
_BY_SOUND = str.maketrans(
    dict(zip("αβγδεζηικλμνοπρστυφχωθξψ", [*"avgdeziiklmnoprstifxo", "th", "ks", "ps"], strict=True))
)
_BY_LOOK = _BY_SOUND | str.maketrans({"η": "h", "υ": "u", "ω": "w"})
# A shorter transliteration is too often a word of another language.
_LEAST_TRANSLITERATED = 5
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


def _spellings(entry: str) -> set[str]:
    if len(entry) < _LEAST_TRANSLITERATED:
        return {entry}
    sounded = entry.replace("ου", "ou").replace("ευ", "ef")
    simplified = sounded.replace("ει", "i").replace("οι", "i").replace("αι", "e")
    looked = entry.replace("ου", "ou").translate(_BY_LOOK)
    return {entry, sounded.translate(_BY_SOUND), simplified.translate(_BY_SOUND), looked}


@cache
def _lexicon() -> dict[str, frozenset[str]]:
    found = defaultdict(set)
    for line in shipped.text("heads/labels_cues.txt").splitlines():
        if line and not line.startswith("#"):
            cue, *entries = line.split()
            for entry in entries:
                for spelling in _spellings(fold(entry)):
                    found[spelling].add(cue.removesuffix(":"))
    return {entry: frozenset(cues) for entry, cues in found.items()}


@cache
def phrases() -> dict[str, frozenset[str]]:
    """The cues of each two-word phrase, keyed by `first_second`."""
    return {entry: cues for entry, cues in _lexicon().items() if "_" in entry}


@lru_cache(maxsize=1 << 16)
def cues_of(word: str) -> frozenset[str]:
    """The cues of a folded word."""
    lexicon = _lexicon()
    keys = [word, *(word[:end] + "*" for end in range(3, min(len(word), 16) + 1))]
    return frozenset().union(*(lexicon[key] for key in keys if key in lexicon))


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
