"""A sentence's words, with the signs that each may be a name."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..records import Finding, Token
from .name_keys import WORD, plain
from .titles import SHORTENED, TITLES

_OPENS = re.compile(r"[.!?;:·•\n\"“«(*–—]|\s-|-\s")
_AFTER_TITLE = re.compile(r"[ \u00a0]{1,3}")
_AFTER_SHORT_TITLE = re.compile(r" ?\.?[ \u00a0]{0,3}")


@dataclass(slots=True)
class Word:
    """`capital` is a capital that the word's place does not explain, and `title` the title just before it.

    `lowered` means that the word has no capital although its writer uses them.
    """

    text: str
    plain: str
    start: int
    end: int
    gap: str
    capital: bool
    lowered: bool
    title: str
    score: float = 0.0
    protected: bool = False
    finding: Finding | None = None


def _title(before: Word, gap: str) -> str:
    if before.plain not in TITLES:
        return ""
    pattern = _AFTER_SHORT_TITLE if before.plain in SHORTENED else _AFTER_TITLE
    return before.plain if pattern.fullmatch(gap) else ""


def read_words(text: str, tokens: Sequence[Token], scores: Sequence[float]) -> list[Word]:
    """Split by letters alone, so that a name is found inside any token: Smith's, dell'Orto, Smith/Jones."""
    matches = list(WORD.finditer(text))
    # In a sentence set in capitals, or with a capital to every word, a capital says nothing.
    telling = any(match[0].islower() for match in matches)
    cased = not text.islower()
    words: list[Word] = []
    for match in matches:
        gap = text[words[-1].end if words else 0 : match.start()]
        title = _title(words[-1], gap) if words else ""
        upper = match[0][0].isupper() and not match[0].isupper()
        capital = upper and (bool(title) or (telling and bool(words) and not _OPENS.search(gap)))
        lowered = cased and match[0].islower()
        words.append(Word(match[0], plain(match[0]), match.start(), match.end(), gap, capital, lowered, title))
    _share_scores(words, zip(tokens, scores, strict=True))
    return words


def _share_scores(words: Sequence[Word], scored: Iterable[tuple[Token, float]]) -> None:
    first = 0
    for token, score in scored:
        while first < len(words) and words[first].end <= token.start:
            first += 1
        place = first
        while place < len(words) and words[place].start < token.end:
            words[place].score = max(words[place].score, score)
            place += 1
