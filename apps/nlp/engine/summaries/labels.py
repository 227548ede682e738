"""Name each theme in words that its students wrote and that several of them bear out."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from apps.nlp.engine.summaries.corpus import Corpus, carelessness, wording
from apps.nlp.engine.summaries.phrases import Phrase, parse
from apps.nlp.engine.summaries.qualities import GENERAL
from apps.nlp.engine.summaries.stance import Side
from apps.nlp.engine.text import fold
from apps.nlp.engine.words.lexicon import known
from apps.nlp.engine.words.tidy import spell

# A theme is named from its most typical sentences; more would cost time and change little.
READ = 250
# A lone word is always the commonest phrase, and must be much commoner to win over "late feedback".
LONE_WORD, NAMES_MATTER, DESCRIBES, CONTRARY = 0.5, 1.0, 1.6, 0.4
# A lone word that less of the theme uses gives a false idea of it.
STANDS_FOR = 0.45
# How fast a phrase loses by its lack of backers: if it judges the matter, and if it narrows it ("tables in the book").
JUDGES, NARROWS = 0.35, 0.7
# What less of a theme says, or one student only, is a turn of speech.
SEVERAL, THIN = 0.1, 0.4
# So is "more homework", unless it has this many times the voices of "less homework".
CONTESTED = 2
# A verdict that less of the theme gives would overstate its agreement, so two are listed: "exams: hard, too long".
AGREED, HEARD = 0.3, 0.03
# A label is in the reader's language if this share of the theme is.
OWN_LANGUAGE = 0.2
ACRONYM = 5
_WORD = re.compile(r"\w")
_MASK = re.compile(r"\[[^\]]*\]")

Marks = frozenset[str]


class Label(NamedTuple):
    """`typed` holds the phrases behind `text`, which has their spelling and case put right.

    `backers` are the points that hold all the content words of one of them, or words of the same sense.
    """

    key: Marks
    typed: tuple[str, ...]
    text: str
    backers: frozenset[int]

    def draws_on(self, text: str) -> bool:
        return any(f" {wording(phrase)} " in f" {wording(text)} " for phrase in self.typed)


def name(corpus: Corpus, sides: Sequence[Side], language: str | None) -> list[tuple[Side, Label]]:
    """The sides with a label each, no two of one stance alike. Earlier sides choose first.

    Two sides of one stance that are best named alike are one theme. A side with no word outside a mask is left out.
    """
    named: list[tuple[Side, Label]] = []
    owners: dict[object, int] = {}
    taken: set[tuple[str, str]] = set()
    for side in sides:
        candidates = _candidates(corpus, side, language)
        if not (best := next(candidates, None)):
            continue
        if (owner := owners.get((side.stance, best.key))) is not None:
            earlier, label = named[owner]
            points = earlier.points + side.points
            named[owner] = Side(side.stance, points, corpus.students(points)), label
            continue
        for label in chain([best], candidates):
            if (text := (side.stance, wording(label.text))) not in taken:
                taken.add(text)
                owners[side.stance, best.key] = len(named)
                named.append((side, label))
                break
    return named


def _candidates(corpus: Corpus, side: Side, language: str | None) -> Iterator[Label]:
    """Labels from the best down: in the reader's language first, and as a last resort a sentence's opening."""
    own = [point for point in side.points if corpus.points[point].language == language]
    enough = OWN_LANGUAGE * min(len(side.points), 10) <= len(own) < len(side.points)
    for points in (own[:READ], side.points[:READ]) if enough else (side.points[:READ],):
        yield from _Voices(corpus, points, side.stance).labels()
    for point in side.points[:READ]:
        for stretch in _MASK.split(corpus.points[point].text):
            text = " ".join(stretch[:200].split()[:8]).strip(" .,;:!?·")
            if _WORD.search(text):
                yield Label(frozenset([text]), (text,), text, frozenset([point]))


class _Voices:
    """What the students of one theme wrote. A set of students is held as the bits of a number."""

    def __init__(self, corpus: Corpus, points: Sequence[int], stance: str) -> None:
        self.corpus, self.stance = corpus, stance
        self.parses = {point: parse(corpus.points[point]) for point in points}
        self.users: dict[str, int] = {}
        self.uses: dict[Marks, list[tuple[Phrase, int]]] = {}
        bits: dict[int, int] = {}
        weights: dict[str, float] = {}
        for point, (marks, phrases) in self.parses.items():
            authors = {corpus.statements[position].author for position in corpus.copies[point]}
            students = sum(1 << bits.setdefault(author, len(bits)) for author in authors)
            for mark, weight in marks.items():
                self.users[mark] = self.users.get(mark, 0) | students
                weights[mark] = max(weight, weights.get(mark, 0))
            for phrase in phrases:
                self.uses.setdefault(phrase.marks, []).append((phrase, point))
        self.students = len(bits)
        self.telling = {mark: weights[mark] * (users.bit_count() - 0.7) for mark, users in self.users.items()}

    def labels(self) -> Iterator[Label]:
        ranked = sorted(self.uses, key=self._score, reverse=True)
        if ranked and (listed := self._with_verdicts(ranked[0])):
            yield listed
        for marks in ranked:
            phrase, point = self._best_wording(self.uses[marks])
            yield Label(marks, (phrase.text,), self._spelt(phrase, point, phrase.text), self._backers(marks))

    def _backing(self, marks: Marks) -> int:
        students = -1
        for mark in marks:
            students &= self.users[mark]
        return students.bit_count()

    def _backers(self, *phrases: Marks) -> frozenset[int]:
        held = self.parses.items()
        return frozenset(point for point, own in held if any(marks <= own.marks.keys() for marks in phrases))

    def _anchor(self, marks: Marks) -> str:
        return max(marks, key=lambda mark: (self.telling[mark], mark))

    def _uncontested(self, marks: Marks) -> bool:
        opposed = max(self.users.get(_opposite(mark), 0).bit_count() for mark in marks)
        return not opposed or self._backing(marks) >= CONTESTED * opposed

    def _score(self, marks: Marks) -> float:
        found, backing = self.uses[marks], self._backing(marks)
        merit = max(self._merit(phrase) for phrase, _ in found)
        anchor = self._anchor(marks)
        if len(marks) == 1:
            support = min(1, backing / (STANDS_FOR * self.students)) ** 1.5 * (1 if backing > 1 else THIN)
            return round(merit * self.telling[anchor] * support, 6)
        support = (backing / self.users[anchor].bit_count()) ** (JUDGES if merit > NAMES_MATTER else NARROWS)
        support *= 1 if backing >= max(2, SEVERAL * self.students) else THIN
        support *= 1 if self._uncontested(marks) else THIN**2
        matter = 0.8 * self.telling[anchor] + 0.2 * math.fsum(self.telling[mark] for mark in marks)
        # Words that many put together in just this way are a set phrase.
        return round(merit * matter * support * (0.8 + 0.1 * math.log(min(len(found), 8))), 6)

    def _merit(self, phrase: Phrase) -> float:
        """A phrase that says how the matter was beats one that only names it, unless it contradicts its theme."""
        if phrase.lone or (len(phrase.marks) == 1 and not phrase.stance):
            return phrase.form * LONE_WORD
        if not phrase.stance or self.stance == "note":
            says = NAMES_MATTER
        elif phrase.stance == "either":
            says = DESCRIBES if self.stance == "change" else NAMES_MATTER
        else:
            says = DESCRIBES if phrase.stance == self.stance else CONTRARY
        return phrase.form * says * 0.9 ** max(0, len(phrase.marks) - 3)

    def _with_verdicts(self, best: Marks) -> Label | None:
        """The matter and the two commonest things said of it, where no one thing stands for the theme."""
        matter = frozenset([self._anchor(best)])
        judges = any(phrase.verdict for phrase, _ in self.uses[best])
        agreed = self._backing(best) >= AGREED * self.students and not best & GENERAL
        if matter not in self.uses or not (best == matter or (judges and not agreed)):
            return None
        noun, place = self._best_wording(self.uses[matter])
        # "Hard, clearer" would leave the reader to guess which is the complaint and which the wish.
        pairs = [found for wishes in (False, True) if len(found := self._verdicts(matter, noun, wishes)) == 2]
        if not pairs or noun.form < 0.5:
            return None
        verdicts = max(pairs, key=lambda pair: sum(map(self._backing, pair)))
        said = ", ".join(self._spelt(phrase, point, phrase.verdict).lower() for phrase, point in verdicts.values())
        typed = tuple(phrase.text for phrase, _ in verdicts.values())
        return Label(matter, typed, f"{self._spelt(noun, place, noun.text)}: {said}", self._backers(*verdicts))

    def _verdicts(self, matter: Marks, noun: Phrase, wishes: bool) -> dict[Marks, tuple[Phrase, int]]:
        """Up to two different things said of the matter: how it was or, for `wishes`, how it should be."""
        verdicts: dict[Marks, tuple[Phrase, int]] = {}
        for marks in sorted((marks for marks in self.uses if matter < marks), key=self._backing, reverse=True):
            if len(verdicts) == 2 or self._backing(marks) < max(2, HEARD * self.students):
                break
            fresh = not marks & GENERAL and all(marks & earlier == matter for earlier in verdicts)
            found = [use for use in self.uses[marks] if self._suits(*use, noun) and _wishes(use[0]) == wishes]
            if found and fresh and self._uncontested(marks):
                verdicts[marks] = self._best_wording(found)
        return verdicts

    def _suits(self, phrase: Phrase, point: int, noun: Phrase) -> bool:
        """Outside English, an adjective suits only the form of the noun that it was written with."""
        agrees = self.corpus.points[point].language == "en" or wording(phrase.noun) == wording(noun.text)
        return bool(phrase.verdict) and agrees and self._merit(phrase) > NAMES_MATTER

    def _best_wording(self, found: Sequence[tuple[Phrase, int]]) -> tuple[Phrase, int]:
        """The best and commonest wording, as those typed it who used accents and no needless capitals."""
        spellings = Counter(phrase.text for phrase, _ in found)
        wordings = Counter(map(wording, spellings.elements()))

        def rank(use: tuple[Phrase, int]) -> tuple[object, ...]:
            phrase = use[0]
            merit = round(self._merit(phrase) * wordings[wording(phrase.text)] ** JUDGES, 4)
            spelling = spellings[phrase.text] * (1 + phrase.text.islower())
            return bool(phrase.lemma), -merit, carelessness(phrase.text), -spelling

        return min(found, key=rank)

    def _spelt(self, phrase: Phrase, point: int, typed: str) -> str:
        # The lemma of a word that the dictionary lacks is a guess, safe only if it adds or drops a final sigma.
        sigma = fold(phrase.lemma).rstrip("σ") == fold(typed).rstrip("σ")
        if phrase.lemma and (sigma or known(phrase.lemma.lower(), "el")):
            return phrase.lemma
        text = " ".join(typed.split())
        text = text.lower() if text.isupper() and len(text) > ACRONYM else text
        if self.corpus.points[point].language != "el" or not carelessness(text)[1]:
            return text
        # Lemmas are always in Greek letters, so they tell Latin-letter Greek from an English term.
        latin = text.isascii() and not all(map(str.isascii, phrase.marks))
        return " ".join(spell(word, "el", latin)[0] if latin or not word.isascii() else word for word in text.split())


def _wishes(phrase: Phrase) -> bool:
    return any(mark.startswith("more>") for mark in phrase.marks) or phrase.verdict.lower().endswith("er")


def _opposite(mark: str) -> str:
    sense, _, word = mark.partition(">")
    return f"less>{word}" if sense == "more" else f"more>{word}" if sense == "less" else ""
