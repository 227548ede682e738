"""Finding a codebook's seed words in sentences, however they are inflected."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..text import fold

_WORD = re.compile(r"\w+")
_MASK = re.compile(r"\[\w+\]")
# One list serves all four languages, since a codebook does not say which language a seed is in.
_ENDING = re.compile(r"(?<=\w{4})(?:ing|ed|es|os|as|s|[aeio]|εων|εισ|ουσ|ων|ου|οι|[αεηο]σ|[αεηιο])$|(?<=^[a-z]{3})s$")
# Inflections that change the stem too, each with its lemma's ending.
_STEM_CHANGES = (
    *((f"ματ{ending}", "μα") for ending in ("α", "οσ", "ων")),
    *(("ies", "y"), ("zzes", "z"), ("ces", "z"), ("che", "ca"), ("chi", "co"), ("ghe", "ga"), ("ghi", "go")),
)


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    return _ENDING.sub("", fold(word))


def stems(text: str) -> list[str]:
    return [stem(word) for word in _WORD.findall(_MASK.sub(" ", text))]


def _as_lemma(seed: str) -> set[tuple[str, ...]]:
    """The stems of its lemma, if those differ. Sentences bring their lemmas, so that meets every other inflection."""
    folded = fold(seed)
    lemmas = (folded.removesuffix(ending) + plain for ending, plain in _STEM_CHANGES if folded.endswith(ending))
    return {tuple(stems(one)) for one in lemmas}


class SeedMatcher:
    """Counts the distinct seeds of each aspect in a sentence. A seed of several words must appear whole."""

    def __init__(self, seeds: Sequence[Iterable[str]]) -> None:
        self._count = len(seeds)
        self._by_first: dict[str, set[tuple[int, tuple[str, ...], tuple[str, ...]]]] = defaultdict(set)
        for aspect, entries in enumerate(seeds):
            typed = {tuple(stems(seed)): seed for seed in entries}
            for words, seed in typed.items():
                for spelling in filter(None, {words} | (_as_lemma(seed) - typed.keys())):
                    self._by_first[spelling[0]].add((aspect, words, spelling))

    def counts(self, texts: Sequence[str], terms: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        counts = np.zeros((len(texts), self._count), np.float32)
        for row, (text, lemmas) in enumerate(zip(texts, terms, strict=True)):
            words = (*stems(text), "", *(part for lemma in lemmas for part in (stem(lemma), "")))
            found = {
                (aspect, seed)
                for at, word in enumerate(words)
                for aspect, seed, spelling in self._by_first.get(word, ())
                if words[at : at + len(spelling)] == spelling
            }
            for aspect, _ in found:
                counts[row, aspect] += 1
        return counts
