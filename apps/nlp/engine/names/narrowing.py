"""What two maskings of one sentence both leave readable."""

import re
from difflib import SequenceMatcher

from .masks import MASK, MASKS

_PIECE = re.compile(rf"{MASK.pattern}|[\w\u0300-\u036f]+|\S")


def narrowed(shown: str, now: str) -> str:
    """`shown`, less whatever `now` masks. Nothing that `shown` masks comes back, and an empty text hides all."""
    if not (shown and now):
        return ""
    if _masks_as_much(shown, now):
        return shown
    if _masks_as_much(now, shown):
        return now
    old, new = list(_PIECE.finditer(shown)), _PIECE.findall(now)
    # One mask says nothing of where another stands, so none is matched.
    words = [None if MASK.fullmatch(piece[0]) else piece[0] for piece in old]
    for change, first, last, start, end in reversed(SequenceMatcher(None, words, new, autojunk=False).get_opcodes()):
        if change != "equal" and any(words[first:last]):
            mask = next(filter(MASK.fullmatch, (*new[start:end], *new)), MASKS["en"]["name"])
            shown = shown[: old[first].start()] + mask + shown[old[last - 1].end() :]
    return shown


def _masks_as_much(text: str, other: str) -> bool:
    """Whether `text` is `other` with masks in place of some stretches."""
    first, *rest = MASK.split(text)
    if not rest:
        return text == other
    if not other.startswith(first):
        return False
    place = len(first)
    for stretch in rest[:-1]:
        if (found := other.find(stretch, place + 1)) < 0:
            return False
        place = found + len(stretch)
    return other.endswith(rest[-1]) and len(other) - len(rest[-1]) > place
