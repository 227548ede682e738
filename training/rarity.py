"""How rare each word is in course comments, so that notes gather round a matter and not round a turn of phrase."""

import math
from collections import Counter

from apps.nlp.engine.records import LANGUAGES
from apps.nlp.engine.summaries.similarity import stem
from apps.nlp.engine.words.tokens import WORD

from . import points_examples, words

# A stem in fewer sentences is not listed, and counts as the rarest.
LEAST = 3


def rarities(language: str) -> dict[str, float]:
    """Each stem's inverse document frequency, squared, as a share of an unlisted one's."""
    texts = [example.text for example in points_examples.written(language, validation=False)]
    counts = Counter(each for text in texts for each in set(map(stem, WORD.findall(text))))
    return {
        each: round(math.log(len(texts) / (count + 1), len(texts)) ** 2, 2)
        for each, count in counts.items()
        if count >= LEAST
    }


def fit() -> None:
    words.save("rarity", {language: words.pack_table(rarities(language)) for language in LANGUAGES})
