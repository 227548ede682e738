"""Text as a student in a hurry might type it."""

import random
import re
from collections.abc import Callable

from apps.nlp.engine.text import fold

from .names_people import latin_letter_greek

Change = Callable[[str], str]


def _unaccented(text: str) -> str:
    return re.sub(r"σ\b", "ς", fold(text))


def careless(language: str, chance: random.Random) -> Change:
    """Without capitals or accents, all in capitals, or Greek in Latin letters."""
    ways: list[Change] = [str.lower, str.lower, _unaccented, lambda text: fold(text).upper()]
    if language == "el":
        convert = latin_letter_greek(chance)
        ways += [_unaccented, lambda text: fold(text).upper(), convert, lambda text: convert(text).lower()]
    return chance.choice(ways)


def slips(share: float, chance: random.Random) -> Change:
    """With a letter lost, doubled, swapped or wrong in that share of the longer words."""

    def slip(match: re.Match[str]) -> str:
        word, at = match[0], chance.randrange(1, len(match[0]) - 1)
        wrong = (
            word[:at] + word[at + 1 :],
            word[:at] + word[at] + word[at:],
            word[:at] + word[at + 1] + word[at] + word[at + 2 :],
            word[:at] + chance.choice(word[1:]) + word[at + 1 :],
        )
        return chance.choice(wrong) if chance.random() < share else word

    return lambda text: re.sub(r"[^\W\d_]{4,}", slip, text)
