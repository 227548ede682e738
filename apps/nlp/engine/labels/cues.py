"""Cue words: lists of words that hint at a label. The heads learn how much each list counts."""

from collections import defaultdict
from functools import cache, lru_cache

from .. import shipped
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
