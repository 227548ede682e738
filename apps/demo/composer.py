"""Builds one answer of about a given length from the phrasebook, out of what a student has to say.

Each phrase was written to stand alone, and two on one topic may disagree over the details. So an answer takes one
phrase from a topic, and gets its length from passages and from covering more topics.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from random import Random

from .phrasebook import Phrase, join, phrasebook

# The lengths in words at which an answer has room for a second point, becomes a paragraph and becomes an essay.
TWO_POINTS = 14
PARAGRAPH = 40
ESSAY = 100
# The shares of answers that give the other side too: of those with room for a second point, and of paragraphs.
MIXED = 0.3
MIXED_PARAGRAPHS = 0.65
# Praise of one of these beside a complaint about another would read as a contradiction.
KINDRED = (
    ("clarity", "meetings"),
    ("clarity", "support"),
    ("contact", "support"),
    ("workload", "assignments"),
    ("relevance", "practice"),
)

Fits = Callable[[Phrase], bool]


@dataclass
class Stock:
    """The phrases of one offering or one survey, each of which can be taken once."""

    rng: Random
    used: set[Phrase] = field(default_factory=set)

    def left(self, language: str, topic: str, kind: str) -> list[Phrase]:
        return [phrase for phrase in phrasebook(language).get((topic, kind), ()) if phrase not in self.used]

    def take(self, phrases: list[Phrase]) -> Phrase:
        self.used.add(phrase := self.rng.choice(phrases))
        return phrase

    def one(self, language: str, topic: str, kind: str) -> list[str]:
        """One phrase, or none once they have all been used."""
        left = self.left(language, topic, kind)
        return [self.take(left).text] if left else []


@dataclass(frozen=True)
class Views:
    """What a student could praise and complain of, each topic with the odds that they bring it up.

    `verdict` is `praise` or `complaint` for the module as a whole, or empty if they are in two minds.
    """

    praise: Mapping[str, float]
    complaints: Mapping[str, float]
    mended: Collection[str] = ()
    verdict: str = ""
    subject: str = ""


class Composer:
    """Composes one answer, to a question that asks for `stance`."""

    def __init__(self, stock: Stock, language: str, views: Views, stance: str) -> None:
        self.stock, self.rng, self.language, self.views, self.stance = stock, stock.rng, language, views, stance
        self.other = "complaint" if stance == "praise" else "praise"
        self.odds = {"praise": dict(views.praise), "complaint": dict(views.complaints)}
        # One table for both, so that a topic is either complained of or has a suggestion.
        self.odds["suggestion"] = self.odds["complaint"]

    def compose(self, words: int) -> list[str]:
        """The parts of the answer, in order. It falls short of `words` when the student runs out of things to say."""
        if words < TWO_POINTS:
            return self._plain(self.stance, lambda phrase: not phrase.is_passage)
        if words >= PARAGRAPH:
            return self._paragraph(words)
        if self.rng.random() < MIXED and (both := self._both_sides()):
            return both
        if self.rng.random() < 0.45 and (whole := self._develop(self.stance, words)):
            return whole
        parts: list[str] = []
        while _count(parts) < words - 5 and (more := self._plain(self.stance, lambda phrase: not phrase.is_passage)):
            parts += more
        return parts

    def _paragraph(self, words: int) -> list[str]:
        """The other side comes as a concession at the start, or after a turn near the end. An essay has the turn."""
        essay = words >= ESSAY
        mixed = essay or self.rng.random() < MIXED_PARAGRAPHS
        concedes = mixed and not essay and self.stance != "praise" and self.rng.random() < 0.6
        conceded = self._both_sides() if concedes else []
        body = conceded or self._develop(self.stance, words) or self._prose(self.stance)
        if not body:
            return []
        opening = self._sometimes(words / 160, "background", "note")
        opening += self._sometimes(words / 240, "description", "note")
        turned = self._turn(passage=essay) if mixed and not conceded else []
        # A verdict against everything that came before it would come from nowhere.
        follows = conceded or turned or self.views.verdict != self.other
        verdict = self._sometimes(words / 200, "verdict", self.views.verdict) if follows else []

        def room() -> int:
            return words - _count(opening + body + turned + verdict)

        while room() > 5 and (more := self._further(room())):
            body = body + more
        while turned and room() > 20 and (more := self._develop(self.other, room())):
            turned += more
        return opening + body + turned + verdict

    def _further(self, room: int) -> list[str]:
        """Another point on the side that was asked for. Those asked for suggestions often just complain."""
        side = "praise" if self.stance == "praise" else "complaint"
        if room > 20 and (developed := self._develop(self.stance, room) or self._develop(side, room)):
            return developed
        if self.stance == side and self.rng.random() < 0.6 and (added := self._linked("also", side)):
            return added
        return self._prose(self.stance)

    def _develop(self, stance: str, room: int) -> list[str]:
        """A passage on one point, or a sentence that runs through several."""
        # Only a statement of praise or complaint can be joined.
        if stance != "suggestion" and room < 2 * PARAGRAPH and self.rng.random() < 0.25:
            link, sides = ("run", [stance] * 3) if room > 22 else ("and", [stance] * 2)
            if ran := self._linked(link, *sides):
                return ran
        return self._plain(stance, lambda phrase: phrase.is_passage and _count([phrase.text]) <= room + 12)

    def _both_sides(self) -> list[str]:
        """Praise comes first whatever was asked: as the answer before a complaint, or as a concession."""
        if self.stance != "suggestion":
            return self._linked("but", "praise", "complaint")
        suggestion = self._prose("suggestion")
        return self._linked("keep", "praise") + suggestion if suggestion else []

    def _turn(self, *, passage: bool) -> list[str]:
        turned = self._pick(self.other, lambda phrase: phrase.is_passage and phrase.is_prose) if passage else None
        return [self._join(f"{self.other}_passage", [turned])] if turned else self._linked(self.other, self.other)

    def _linked(self, link: str, *stances: str) -> list[str]:
        """One sentence with a statement of each stance. If one is lacking, the others stay free to be used."""
        odds, phrases = {stance: dict(topics) for stance, topics in self.odds.items()}, []
        for stance in stances:
            if phrase := self._pick(stance, lambda phrase: phrase.joins):
                phrases.append(phrase)
        if len(phrases) == len(stances):
            return [self._join(link, phrases)]
        self.stock.used.difference_update(phrases)
        for stance, topics in odds.items():
            self.odds[stance].update(topics)
        return []

    def _join(self, link: str, phrases: list[Phrase]) -> str:
        return join(self.rng.choice(phrasebook(self.language)[link, "link"]), phrases)

    def _sometimes(self, chance: float, topic: str, kind: str) -> list[str]:
        return self.stock.one(self.language, topic, kind) if self.rng.random() < chance else []

    def _prose(self, stance: str) -> list[str]:
        return self._plain(stance, lambda phrase: phrase.is_prose and not phrase.is_passage)

    def _plain(self, stance: str, fits: Fits) -> list[str]:
        phrase = self._pick(stance, fits)
        return [phrase.text] if phrase else []

    def _pick(self, stance: str, fits: Fits) -> Phrase | None:
        """A phrase on a topic that is still open, which closes the topic and its kin on the other side."""
        odds = self.odds[stance]
        choices = {topic: phrases for topic in odds if (phrases := self._wordings(topic, stance, fits))}
        if not choices:
            return None
        topic = self.rng.choices(list(choices), [odds[topic] for topic in choices])[0]
        del odds[topic]
        opposite = self.odds["complaint" if stance == "praise" else "praise"]
        kindred = (*KINDRED, (self.views.subject, "relevance"), (self.views.subject, "practice"))
        for kin in (kin for pair in kindred if topic in pair for kin in pair):
            opposite.pop(kin, None)
        return self.stock.take(choices[topic])

    def _wordings(self, topic: str, stance: str, fits: Fits) -> list[Phrase]:
        if stance == "praise" and topic in self.views.mended and self.rng.random() < 0.6:
            return self._left(topic, "mended", fits) or self._left(topic, stance, fits)
        return self._left(topic, stance, fits)

    def _left(self, topic: str, kind: str, fits: Fits) -> list[Phrase]:
        return list(filter(fits, self.stock.left(self.language, topic, kind)))


def _count(parts: list[str]) -> int:
    return sum(len(part.split()) for part in parts)
