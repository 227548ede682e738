"""Sentences with their people marked: filled templates, the held-out sets, and public corpora."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

from apps.nlp.engine.names.masks import MASK
from apps.nlp.engine.names.ordinary import is_common
from apps.nlp.engine.text import fold
from training import real
from training.inputs import json_rows, lines
from training.names_people import (
    familiar,
    greek_person,
    in_greek_letters,
    initials,
    name_list,
    names,
    person,
    stranger,
)
from training.names_places import brand, place_list, place_slots, towns
from training.retyping import careless, slips

EXAMPLES = Path(__file__).parent / "examples/names"
OTHER, PERSON, UNKNOWN = 0, 1, -1
# The English file has Universal NER's web text first, and WNUT's tweets after it.
WEB_SENTENCES = 2001
# The share of each kind of template that is typed carelessly, where it is more than usual.
CARELESS = {"comments": 0.45, "short": 0.45, "things": 0.8}
# Each Greek slot's case, and the words before a man and before a woman.
GREEK_SLOTS = {
    "ο": ("nom", "ο ", "η "),
    "του": ("gen", "του ", "της "),
    "τον": ("acc", "τον ", "την "),
    "στον": ("acc", "στον ", "στην "),
    "κ": ("nom", "ο κ. ", "η κυρία "),
    "κου": ("gen", "του κυρίου ", "της κας "),
    "κον": ("acc", "τον κ. ", "την κ. "),
}
NOUN_PHRASES = {
    "el": re.compile(r"\b([Οο]|[Ηη]|τον|την|στον|στην|του|της|στο) [ά-ώ]{5,}\b"),
    "en": re.compile(r"\b(?:[Tt]he (?:professor|instructor|prof|TA|lecturer|teacher)|[Hh]e|[Ss]he|him)\b(?!')"),
    "es": re.compile(r"\b(?:[Ee]l|[Ll]a|[Mm]i|[Ss]u) [a-zá-ú]{5,}\b"),
    "it": re.compile(r"\b(?:[Ii]l|[Ll]a|[Uu]n|[Uu]na) [a-zà-ù]{5,}\b"),
}
# The slots that may follow each article.
GREEK_GRAFTS = {
    "ο": ("nomm", "nomm", "nomm", "Om", "N"),
    "η": ("nomf", "nomf", "Lf", "Of", "C"),
    "τον": ("accm", "accm", "Lm"),
    "στον": ("accm", "Lm"),
    "την": ("accf", "accf", "Lf", "Of", "B"),
    "στην": ("accf", "Lf", "Lf", "Of"),
    "του": ("genm",),
    "της": ("genf", "Of", "B"),
    "στο": ("Ln", "On", "S", "X"),
}


@dataclass(frozen=True)
class Example:
    """A sentence in pieces, each labelled OTHER, PERSON or UNKNOWN."""

    pieces: tuple[tuple[str, int], ...]
    language: str
    source: str

    @property
    def text(self) -> str:
        return "".join(piece for piece, _ in self.pieces)

    def labels(self) -> list[int]:
        """A label for each character."""
        return [label for piece, label in self.pieces for _ in piece]

    def retyped(self, change: Callable[[str], str]) -> "Example":
        return Example(tuple((change(piece), label) for piece, label in self.pieces), self.language, self.source)


def carelessly(example: Example, chance: random.Random) -> Example:
    return example.retyped(careless(example.language, chance))


def mistyped(example: Example, chance: random.Random) -> Example:
    """So that a word is not a name just because no dictionary has it."""
    return example.retyped(slips(0.25, chance))


def fragment(example: Example, chance: random.Random) -> Example:
    """One or two ordinary words as a whole answer. In the corpora, a word on its own is mostly a signature."""
    runs = [piece for piece, label in example.pieces if label == OTHER]
    words = [word for word in re.findall(r"[^\W\d_]{3,}", " ".join(runs)) if word.islower()] or ["ok"]
    start = chance.randrange(len(words))
    text = " ".join(words[start : start + chance.choice((1, 1, 2))])
    return Example(
        ((chance.choice((text, text.capitalize(), text.capitalize() + ".")), OTHER),), example.language, "fragments"
    )


def _lists(name: str) -> dict[str, list[str]]:
    sections = (EXAMPLES / f"{name}.txt").read_text(encoding="utf-8").split("# ")[1:]
    return {title: re.split(r"[|\n]", body.strip()) for title, body in (part.split("\n", 1) for part in sections)}


@cache
def slots(language: str) -> dict[str, list[str]]:
    """The written lists, with Faker's places making up about half of each list of places."""
    lists = _lists("shared") | _lists(language)
    for slot, more in place_slots(language).items():
        written = lists.get(slot, [])
        lists[slot] = written * max(1, len(more) // max(1, len(written))) + more
    return lists


def _slot(
    slot: str, language: str, news: bool, lists: dict[str, list[str]], chance: random.Random
) -> list[tuple[str, int]]:
    full = 0.55 if news else 0.25
    if slot in lists:
        return [(chance.choice(lists[slot]), OTHER)]
    if slot == "F":
        return [(chance.choice(names("en_US", "last")), OTHER)]
    if slot in ("W", "Z", "M"):
        other = chance.choice(towns()) if slot == "W" else brand(chance)
        return [(f"office@{other.lower()}.example", UNKNOWN) if slot == "M" else (other, OTHER)]
    if slot in ("G", "Y", "Q", "I"):
        given, family = stranger(lists, chance)
        return [({"G": given, "Y": family, "Q": f"{given} {family}", "I": initials(chance)}[slot], PERSON)]
    if slot == "X":
        return [(in_greek_letters(chance.choice(slots(chance.choice(("en", "es", "it")))["L"]), chance), OTHER)]
    if slot in ("P", "T", "Latin"):
        return [(person(language, chance, full=0.9 if slot == "Latin" else full, surname=slot == "T"), PERSON)]
    male = slot[3:] == "m" or (slot[3:] != "f" and chance.random() < 0.6)
    case, his, her = GREEK_SLOTS.get(slot, (slot[:3], "", ""))
    foreign = lists["foreign"] if chance.random() < (0.45 if news else 0.05) else []
    return [(his if male else her, OTHER), (greek_person(case, male, chance, full=full, foreign=foreign), PERSON)]


def filled(language: str, section: str, times: int, chance: random.Random) -> Iterator[Example]:
    lists = slots(language)
    for template in lists[section]:
        for turn in range(times if "{" in template else 4):
            pieces: list[tuple[str, int]] = []
            for place, part in enumerate(re.split(r"\{(\w+)\}", template)):
                pieces += _slot(part, language, section == "other", lists, chance) if place % 2 else [(part, OTHER)]
            (first, label), *rest = [piece for piece in pieces if piece[0]]
            opening = first if section == "signed" else first[0].upper() + first[1:]
            example = Example(((opening, label), *rest), language, f"{section}-{language}")
            hurried = chance.random() < CARELESS.get(section, 0.15)
            yield carelessly(example, chance) if turn and hurried else example


def bracketed(kind: str, language: str) -> Iterator[Example]:
    """The `typed`, the `prose` or the `held-out` sentences."""
    for line in lines(EXAMPLES / f"{kind}-{language}.txt"):
        pieces = tuple((part, place % 2) for place, part in enumerate(re.split(r"[\[\]]", line)))
        yield Example(pieces, language, f"written-{language}")


def commented(text: str, language: str, chance: random.Random) -> Example:
    """A written comment, with a teacher in place of each mask."""
    pieces: list[tuple[str, int]] = []
    for place, part in enumerate(re.split(rf"({MASK.pattern})", text)):
        if not place % 2:
            pieces.append((part, OTHER))
        elif language != "el":
            pieces.append((person(language, chance, full=0.2, surname=chance.random() < 0.6), PERSON))
        else:
            article = fold("".join(pieces[-1][0].split()[-1:]))
            slot = GREEK_GRAFTS.get(article, ("nom",))[0]
            pieces += _slot(
                slot if slot[:3] in ("nom", "gen", "acc") else "nom", language, False, slots(language), chance
            )[1:]
    return Example(tuple(pieces), language, f"comments-{language}")


def marked_english(data: Path) -> Iterator[Example]:
    for number, row in enumerate(json_rows(data / "train/names-en.jsonl")):
        mentions = "|".join(map(re.escape, sorted(row["gold"], key=len, reverse=True)))
        parts = re.split(rf"(?<!\w)({mentions})(?!\w)", row["text"]) if mentions else [row["text"]]
        pieces = [
            # The corpus leaves people's handles unmarked.
            (piece, UNKNOWN if inner % 2 else place % 2)
            for place, part in enumerate(parts)
            for inner, piece in enumerate(re.split(r"([@#]\w+)", part))
        ]
        yield Example(tuple(pieces), "en", "tweets-en" if number >= WEB_SENTENCES else "web-en")


def doubted(example: Example) -> Example:
    """The corpora miss about one person in ten, so an unmarked given name is taught neither way."""
    pieces = tuple(
        (part, UNKNOWN if label == OTHER and part.istitle() and fold(part) in _only_given() else label)
        for piece, label in example.pieces
        for part in re.split(r"(\w+)", piece)
    )
    return Example(pieces, example.language, example.source)


@cache
def _only_given() -> set[str]:
    given = {fold(name) for name in names("en_US", "first") + familiar(greek=False)}
    return {name for name in given - place_list(slots("en")["L"]) if not is_common(name, "en")}


def swapped(example: Example, chance: random.Random) -> Example:
    """The same sentence about other people."""
    pieces = tuple(
        (person(example.language, chance, full=float(" " in piece)) if label == PERSON else piece, label)
        for piece, label in example.pieces
    )
    return Example(pieces, example.language, example.source)


def grafted(example: Example, chance: random.Random) -> Example | None:
    """A real sentence with a person, or something that only looks like one, in place of an ordinary noun phrase."""
    language, text, labels = example.language, example.text, example.labels()
    phrases = [match for match in NOUN_PHRASES[language].finditer(text) if not any(labels[match.start() : match.end()])]
    if not phrases:
        return None
    phrase, lists = chance.choice(phrases), slots(language)
    if language == "el":
        article = phrase[1].lower()
        slot = chance.choice(GREEK_GRAFTS[article])
        graft = [(phrase[1] + " ", OTHER), *_slot(slot, language, chance.random() < 0.6, lists, chance)]
    else:
        graft = _slot("P" if language == "en" else chance.choice("PPPPLSBC"), language, False, lists, chance)
    characters = list(zip(text, labels, strict=True))
    before, after = (
        [("".join(letter for letter, _ in run), label) for label, run in groupby(side, key=lambda pair: pair[1])]
        for side in (characters[: phrase.start()], characters[phrase.end() :])
    )
    return Example((*before, *graft, *after), language, f"grafted-{language}")


def treebank(data: Path, language: str) -> Iterator[Example]:
    """Words that are not proper nouns name nobody. Of proper nouns, only the clear cases are labelled."""
    given, family = name_list("first"), name_list("last")
    for row in json_rows(data / f"train/words-{language}.jsonl"):
        text, place, pieces, before, last = row["text"], 0, [], "", OTHER
        for form, _, pos in row["gold"]:
            start = text.find(form, place)
            if start < 0 or text[place:start].strip():
                continue
            word, common = fold(form), is_common(form, language)
            if pos != "PROPN":
                label = UNKNOWN if form[0].isupper() and (not common or word in given) else OTHER
            elif before in ("san", "santa", "saint"):
                label = UNKNOWN
            elif before in ("en", "in") or (common and word not in given and word not in family and last != PERSON):
                label = OTHER if language != "el" else UNKNOWN
            elif last == PERSON or before in ("ο", "τον", "κυριε", "κυρια") or (word in given and not common):
                label = PERSON
            else:
                label = UNKNOWN
            pieces += [(text[place:start], OTHER), (form, label)]
            place, before, last = start + len(form), word, label
        yield Example((*pieces, (text[place:], UNKNOWN)), language, f"words-{language}")


def everyday(text: str, language: str, source: str) -> Example:
    """Unlabelled text, whose lower-case words are taken to name nobody. After ο or τον, a capital is a person."""
    pieces, before = [], ""
    for place, part in enumerate(re.split(r"([^\W\d_]+)", text)):
        label = OTHER
        if place % 2:
            if part[0].isupper() and (place > 1 or not is_common(part, language)):
                named = before in ("ο", "τον") and part.istitle() and not is_common(part, language)
                label = PERSON if named else UNKNOWN
            before = fold(part)
        pieces.append((part, label))
    return Example(tuple(pieces), language, source)


def subtitles(data: Path, language: str) -> Iterator[Example]:
    """The emotion corpora, for their everyday speech: subtitles in Greek and Italian, posts in the others."""
    for row in json_rows(data / f"train/emotion-{language}.jsonl"):
        yield everyday(row["text"], language, f"everyday-{language}")


def reviews(data: Path) -> Iterator[Example]:
    """Real course reviews, for their subjects and tools. A word that may be a person is left unlabelled."""
    texts = (answer.text for answer in real.answers(data) if answer.prompt == "review")
    parts = {part.strip() for text in texts for part in re.split(r"(?<=[a-z]{5}[.!?])\s|\n", text)}
    listed = name_list("first") | name_list("last")
    for text in sorted(part for part in parts if 0 < len(part) < 250):
        titled = re.search(r"(?i)\b(prof|dr|instructor|ta|lectur|taught|teach)", text)
        pieces: list[tuple[str, int]] = []
        for part in re.split(r"([^\W\d_]+)", text):
            unusual = part.istitle() and not is_common(part, "en")
            unsure = fold(part) in listed or unusual or (titled and part.istitle() and pieces[1:])
            pieces.append((part, UNKNOWN if unsure and (part.istitle() or not is_common(part, "en")) else OTHER))
        yield Example(tuple(pieces), "en", "reviews-en")
