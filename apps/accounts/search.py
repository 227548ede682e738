"""What every search box finds: text with each of the words, or a "quoted phrase", in any case and with any accents.

A word becomes a pattern that lists every spelling of each of its letters. Python, SQLite and PostgreSQL read it alike,
so nothing depends on a database's locale or extensions.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache

from django.db.models import Q

from .folding import MARK, fold

LONGEST = 200
_WANTED = re.compile(r'["“«]([^"“”«»]*)["”»]|([^\s"“”«»]+)')
# Unicode's first plane, which holds the alphabets of all languages in common use.
_CHARACTERS = range(0x10000)


@cache
def _spellings() -> dict[str, list[str]]:
    found = defaultdict(list)
    for character in map(chr, _CHARACTERS):
        if (folded := fold(character)) != character:
            found[folded].append(character)
    return dict(found)


def _letter(character: str) -> str:
    if character == " ":
        return r"[\s\u00a0]+"
    if not (folded := fold(character)):
        return ""
    spellings = {character, *_spellings().get(folded, ()), *([folded] if len(folded) == 1 else [])}
    return "[" + "".join(rf"\U{ord(one):08x}" for one in sorted(spellings)) + f"]{MARK}*"


@lru_cache(maxsize=100)
def _patterns(words: str) -> tuple[re.Pattern[str], ...]:
    typed = unicodedata.normalize("NFC", words[:LONGEST].replace("\0", ""))
    phrases = (" ".join((quoted or word).split()) for quoted, word in _WANTED.findall(typed))
    return tuple(map(re.compile, dict.fromkeys(filter(None, ("".join(map(_letter, one)) for one in phrases)))))


def has_all(text: str, words: str) -> bool:
    """Whether a search for `words` finds this text."""
    return all(pattern.search(text) for pattern in _patterns(words))


def matching(words: str, *fields: str) -> Q:
    """The rows that a search for `words` finds. Each word may be in any of the fields."""
    return Q(*(Q(*((f"{name}__regex", one.pattern) for name in fields), _connector=Q.OR) for one in _patterns(words)))
