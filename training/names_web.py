"""More of the marked web text, with other people and places in it, so that the head learns contexts and not names."""

import random
import re
from collections.abc import Iterator

from apps.nlp.engine.names.ordinary import is_common
from training.names_examples import OTHER, PERSON, Example, carelessly, grafted, slots
from training.names_people import stranger
from training.names_places import brand, towns

SWAPS = 3
_CAPITALISED = re.compile(r"\b[A-Z][a-z]{3,}\b")


def _repeopled(example: Example, chance: random.Random) -> Example:
    def other(name: str) -> str:
        given, family = stranger(slots("en"), chance)
        return f"{given} {family}" if " " in name else chance.choice((given, family))

    def elsewhere(word: re.Match[str]) -> str:
        return word[0] if is_common(word[0], "en") else chance.choice((chance.choice(towns()), brand(chance)))

    pieces = tuple(
        (other(piece) if label == PERSON else _CAPITALISED.sub(elsewhere, piece) if label == OTHER else piece, label)
        for piece, label in example.pieces
    )
    return Example(pieces, example.language, example.source)


def variants(example: Example, chance: random.Random) -> Iterator[Example]:
    """A sentence as it stands, and with strangers, far towns and invented firms in place of its own."""
    yield example
    for _ in range(SWAPS if PERSON in example.labels() else 1):
        if (changed := _repeopled(example, chance)) != example:
            yield carelessly(changed, chance) if chance.random() < 0.15 else changed
    if graft := grafted(example, chance):
        yield graft
