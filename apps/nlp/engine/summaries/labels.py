"""Name each theme with a phrase that its own students wrote."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ..text import fold
from ..tidy import spell
from .corpus import Corpus, carelessness, wording
from .phrases import Phrase, phrases
from .stance import Side
from .wordlists import POOR_NAMES

# A theme is named from its most typical sentences; more would cost time and change nothing.
READ = 150
# A single word is always the commonest phrase, and must be much commoner to win over "late feedback".
BY_LENGTH = {1: 0.55, 2: 1, 3: 0.7}
SUPPORT = 0.35
# A phrase that fewer of a theme's sentences hold is one student's turn of speech.
COMMON = 0.2
OBLIQUE = 0.4
ACRONYM = 5
_POOR_NAMES = frozenset().union(*POOR_NAMES.values())
_MASK = re.compile(r"\[[^\]]*\]")


class Label(NamedTuple):
    """`typed` is the phrase as its sources have it, and `text` the same with its spelling and case put right."""

    key: tuple[str, ...]
    typed: str
    text: str


def name(corpus: Corpus, sides: Sequence[Side], language: str | None) -> list[tuple[Side, Label]]:
    """The sides with a label each, no two alike. Earlier sides choose first.

    Two sides of one stance that are best named alike are one theme. A side with no word outside a mask is left out.
    """
    frequency = Counter(term for point in corpus.points for term in set(point.terms))
    named: list[tuple[Side, Label]] = []
    owners: dict[object, int] = {}
    taken: set[object] = set()
    for side in sides:
        candidates = _candidates(corpus, side, language, frequency)
        if not (best := next(candidates, None)):
            continue
        if (owner := owners.get((side.stance, best.key))) is not None:
            earlier, label = named[owner]
            points = earlier.points + side.points
            named[owner] = Side(side.stance, points, corpus.students(points)), label
            continue
        for label in chain([best], candidates):
            if taken.isdisjoint(marks := (label.key, wording(label.text))):
                taken.update(marks)
                owners[side.stance, best.key] = len(named)
                named.append((side, label))
                break
    return named


def contains(text: str, label: str) -> bool:
    return f" {wording(label)} " in f" {wording(text)} "


def _candidates(corpus: Corpus, side: Side, language: str | None, frequency: Counter[str]) -> Iterator[Label]:
    """Labels from the best down: in the reader's language first, and as a last resort a sentence's opening."""
    own = [point for point in side.points if corpus.points[point].language == language]
    # One sentence in the reader's language is too little to name a large theme by.
    enough = COMMON * min(len(side.points), 10) <= len(own) < len(side.points)
    for points in (own[:READ], side.points[:READ]) if enough else (side.points[:READ],):
        yield from _ranked(corpus, points, frequency)
    for point in side.points[:READ]:
        for stretch in _MASK.split(corpus.points[point].text):
            if text := " ".join(stretch[:200].split()[:8]).strip(" .,;:!?·"):
                yield Label((text,), text, text)


def _ranked(corpus: Corpus, points: Sequence[int], frequency: Counter[str]) -> Iterator[Label]:
    inside = Counter(term for point in points for term in set(corpus.points[point].terms))
    # How much of the theme a lemma covers, and how little it is used elsewhere.
    telling = {term: count * math.log(1 + (len(corpus.points) + 1) / frequency[term]) for term, count in inside.items()}
    telling |= {term: 0.15 * weight for term, weight in telling.items() if fold(term) in _POOR_NAMES}
    uses: dict[tuple[str, ...], list[Phrase]] = {}
    for point in points:
        for phrase in {phrase.key: phrase for phrase in phrases(corpus.points[point])}.values():
            uses.setdefault(phrase.key, []).append(phrase)

    def score(key: tuple[str, ...]) -> float:
        found = uses[key]
        form = sum(phrase.form for phrase in found) / len(found)
        # A qualifier or an idiom is no lemma, and counts by how often this very phrase has it.
        weight = sum(telling.get(term, 2 * len(found)) for term in key)
        if len(key) > 1 and all(phrase.language == "el" and _oblique(phrase.text, key) for phrase in found):
            form *= OBLIQUE
        rare = min(1, len(found) / (COMMON * len(points)))
        return form * weight * rare * BY_LENGTH[len(key)] * (len(found) - 0.95) ** SUPPORT

    for key in sorted(uses, key=score, reverse=True):
        yield _label(key, uses[key])


def _label(key: tuple[str, ...], found: Sequence[Phrase]) -> Label:
    """The commonest wording, as most of those typed it who used accents and no needless capitals."""
    spellings = Counter(" ".join(phrase.text.split()) for phrase in found)
    wordings = Counter(map(wording, spellings.elements()))
    greek = found[0].language == "el"
    typed = min(
        spellings,
        key=lambda text: (
            greek and _oblique(text, key),
            -wordings[wording(text)],
            carelessness(text),
            -spellings[text],
        ),
    )
    text = typed.lower() if typed.isupper() and len(typed) > ACRONYM else typed
    if greek and len(key) == 1 and _oblique(text, key):
        text = key[0]
    elif greek and carelessness(text)[1]:
        # Lemmas are always in Greek letters, so they tell Latin-letter Greek from an English term.
        latin = text.isascii() and not any(map(str.isascii, key))
        text = " ".join(spell(word, "el", latin)[0] if latin or not word.isascii() else word for word in text.split())
    return Label(key, typed, text)


def _oblique(text: str, key: tuple[str, ...]) -> bool:
    """Whether a Greek phrase opens in the genitive or accusative, as "ύλης" and "συναδέλφους" do."""
    first, lemma = fold(text.split()[0]), fold(key[0])
    return first != lemma and (first + "σ" == lemma or first.endswith(("ων", "ου", "ουσ", "ησ", "ασ", "εωσ", "ατοσ")))
