"""Forms of a text that compare, sort and count the same however it was typed."""

import hashlib
import re
import unicodedata
from functools import lru_cache

_MARKS = re.compile(r"[\u0300-\u036f]")
_VARIANTS = str.maketrans({"ς": "σ", "’": "'", "‘": "'", "ʼ": "'", "`": "'", "´": "'", "΄": "'", "᾽": "'"})


@lru_cache(maxsize=100_000)
def _fold_word(text: str) -> str:
    return _MARKS.sub("", unicodedata.normalize("NFD", text.lower().translate(_VARIANTS)))


def fold(text: str) -> str:
    """Lower case without accents, with one sigma and one apostrophe. The length may change."""
    if text.isascii():
        return text.lower().replace("`", "'")
    return _fold_word(text) if len(text) <= 40 else _fold_word.__wrapped__(text)


def shared_start(first: str, second: str) -> int:
    """How many letters two words begin with in common."""
    return next(
        (place for place, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), min(len(first), len(second))
    )


def encodable(text: str) -> str:
    """With "?" for half of a surrogate pair, as when an emoji was cut in two, which UTF-8 cannot hold."""
    return text.encode("utf-8", "replace").decode()


def digest(text: str) -> str:
    """A short hash that is the same in every process, for ordering, sampling and breaking ties."""
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()


def has_all(text: str, words: str) -> bool:
    """Whether a text holds each of the words that someone searched for, in any case and with any accents."""
    folded = fold(text)
    return all(word in folded for word in fold(words).split())


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.splitlines())))
