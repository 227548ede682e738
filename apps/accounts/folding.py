"""The form in which a text is the same whatever its case and accents. The engine uses it too, so it is plain Python."""

import re
import unicodedata
from functools import lru_cache

MARK = r"[\u0300-\u036f]"
_MARKS = re.compile(MARK)
_VARIANTS = str.maketrans({"ς": "σ", "’": "'", "‘": "'", "ʼ": "'", "`": "'", "´": "'", "΄": "'", "᾽": "'"})


@lru_cache(maxsize=100_000)
def _fold_word(text: str) -> str:
    return _MARKS.sub("", unicodedata.normalize("NFD", text.lower().translate(_VARIANTS)))


def fold(text: str) -> str:
    """Lower case without accents, with one sigma and one apostrophe. The length may change."""
    if text.isascii():
        return text.lower().replace("`", "'")
    return _fold_word(text) if len(text) <= 40 else _fold_word.__wrapped__(text)
