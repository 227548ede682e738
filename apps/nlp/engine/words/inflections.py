"""Lets a rule's word stand for all its inflections, whichever of them was typed."""

from collections.abc import Callable, Iterable
from itertools import islice, product

from ..records import LANGUAGES
from ..text import fold
from .lexicon import dictionary
from .tidy import spell

# Gives a word's lemma under a part of speech.
Lemma = Callable[[str, str], str]
_UNINFLECTED = ("PROPN", "X")
_MOST_READINGS = 64


class Inflections:
    """All lemmas come out folded."""

    def __init__(self, language: str, lemma: Lemma) -> None:
        self._language, self._lemma = language, lemma

    def _looked_up(self, word: str, latin: bool = False) -> tuple[str, str]:
        """The word as it should be spelt, and the dictionary's lemma for it, or the same again."""
        form, source = spell(word, self._language, latin)
        return fold(form), fold(dictionary(source).get(form, form) if source in LANGUAGES else form)

    def named_by(self, word: str, *, noun: bool) -> set[str]:
        """The lemmas that a rule's word names, among nouns or among other words.

        So "interesting" does not name the noun "interest". Nor does "libro", a lemma itself, name the verb "librar".
        """
        form, listed = self._looked_up(word)
        found = {form, fold(self._lemma(word, "NOUN"))}
        if noun or (listed == form and self._known(word)):
            return found
        return {*found, listed, *(fold(self._lemma(word, pos)) for pos in ("VERB", "ADJ"))}

    def _known(self, word: str) -> bool:
        form, source = spell(word, self._language, False)
        return source in LANGUAGES and form in dictionary(source)

    def readings(self, word: str, lemma: str, pos: str, latin: bool) -> set[str]:
        """The lemmas that a student's word may have. A noun with a capital is often tagged as a name."""
        form, listed = self._looked_up(word, latin)
        found = {form, fold(lemma)}
        if pos in _UNINFLECTED:
            found.add(fold(self._lemma(word, "NOUN")))
        return found if pos == "NOUN" and self._known(lemma) else {*found, listed}

    def phrases(self, words: Iterable[str]) -> list[str]:
        """A phrase with each word as each lemma that it names."""
        choices = (sorted(self.named_by(word, noun=False)) for word in words)
        return [" ".join(lemmas) for lemmas in islice(product(*choices), _MOST_READINGS)]
