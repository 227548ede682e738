"""Which words of a text spell a name, and whether one that is also an ordinary word is used as the name."""

from collections.abc import Callable, Collection, Iterable, Sequence
from enum import IntEnum

from rapidfuzz.distance import OSA

from apps.nlp.engine.names.candidates import Word, read_words
from apps.nlp.engine.names.masks import MASK
from apps.nlp.engine.names.name_keys import WORD, cases, is_greek, keys, plain
from apps.nlp.engine.names.ordinary import is_common, is_proper
from apps.nlp.engine.names.roster import Roster, name_parts
from apps.nlp.engine.records import Person
from apps.nlp.engine.words.greeklish import to_greek

Span = tuple[int, int]


class Likeness(IntEnum):
    NONE = 0
    NEAR = 1  # Misspelt, shortened, or part of a longer word.
    SOUND = 2  # Another case or transliteration, if the name is Greek.
    SAME = 3


class Name:
    """A name that someone looks for."""

    def __init__(self, name: str) -> None:
        self._roster = Roster([Person("wanted", name)])
        self._parts = {plain(part): {case for key in keys(part) for case in cases(key)} for part in name_parts(name)}
        self._known: dict[str, Likeness] = {}

    def likeness(self, word: str) -> Likeness:
        if word not in self._known:
            self._known[word] = self._compare(plain(word))
        return self._known[word]

    def _sounded_by(self, word: str) -> list[str]:
        return [part for part, sounds in self._parts.items() if not sounds.isdisjoint(keys(word))]

    def _compare(self, word: str) -> Likeness:
        alike = self._sounded_by(word)
        if word in self._parts or any(is_greek(word) or is_greek(part) or word == f"{part}s" for part in alike):
            return Likeness.SAME
        if alike:
            return Likeness.SOUND
        inside = any(len(part) > 3 and part in word for part in self._parts)
        return Likeness.NEAR if inside or self._roster.knows(word) or self._roster.near(word) else Likeness.NONE

    def spelt_by(self, word: str, language: str) -> bool:
        """Marko is not Marco, but in Greek text Papadopoulou is Papadopoulos."""
        return self.likeness(word) >= (Likeness.SOUND if language == "el" else Likeness.SAME)

    def is_ordinary(self, word: str, language: str) -> bool:
        """In Greek text, Latin letters are first read as Greek: there `maria` is a name, and `elpida` a word."""
        # Neither a slip nor a short answer taken for another language turns a Greek word into the name.
        if any(is_greek(part) and is_common(part, "el") for part in self._sounded_by(word)):
            return True
        greek = to_greek(word.lower()) if language == "el" and not is_greek(word) else ""
        return greek.islower() if greek else is_common(word, language)

    def mistyped_for(self, word: str) -> bool:
        """Whether one slip in typing the search would explain the difference."""
        return any(len(part) > 4 and OSA.distance(part, plain(word)) <= 1 for part in self._parts)

    def has(self, word: str) -> bool:
        return self.likeness(word) == Likeness.SAME

    def may_be_in(self, text: str) -> bool:
        return any(map(self.likeness, WORD.findall(text)))


def words_of(text: str) -> list[Word]:
    """Without those of its masks."""
    words = read_words(text, (), ())
    return [word for word in words if not MASK.fullmatch(text[max(word.start - 1, 0) : word.end + 1])]


def used_as_name(
    words: Sequence[Word], place: int, language: str, masked: Iterable[Span], of_the_name: Callable[[str], bool]
) -> bool:
    """It was masked, or has a capital that is not just the start of a sentence, or stands by the rest of the name."""
    word = words[place]
    if word.capital or any(start < word.end and word.start < end for start, end in masked):
        return True
    beside = words[place - 1 : place] if word.gap == " " else []
    beside = [*beside, *(after for after in words[place + 1 : place + 2] if after.gap == " ")]
    whole = any(other.plain != word.plain and of_the_name(other.text) for other in beside)
    return whole or (word.text.istitle() and is_proper(word.text, language))


class Ticked:
    """What a person chose to erase: some spellings wherever they stand, others only where they are used as a name."""

    def __init__(self, everywhere: Collection[str], as_name: Collection[str]) -> None:
        self.everywhere = set(map(plain, everywhere))
        self._all = self.everywhere | set(map(plain, as_name))

    def _holds(self, word: str) -> bool:
        return plain(word) in self._all

    def may_be_in(self, text: str) -> bool:
        folded = plain.__wrapped__(text)
        return any(word in folded for word in self._all)

    def spans(self, text: str, language: str, masked: Collection[Span] = ()) -> list[Span]:
        words = words_of(text) if self.may_be_in(text) else []
        return [
            (word.start, word.end)
            for place, word in enumerate(words)
            if word.plain in self.everywhere
            or (word.plain in self._all and used_as_name(words, place, language, masked, self._holds))
        ]
