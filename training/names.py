"""Everything that the name head learns from, and its lists of names."""

import random
from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice
from pathlib import Path

from apps.nlp.engine import shipped
from apps.nlp.engine.names.masks import MASK
from apps.nlp.engine.names.ordinary import is_common
from apps.nlp.engine.records import LANGUAGES
from apps.nlp.engine.text import digest, fold
from training import names_examples as sources
from training.names_examples import PERSON, Example
from training.names_people import name_list, names
from training.names_places import place_list
from training.names_web import SWAPS, variants

SEED = 7
# How often each template of course comments, and of other text, is filled.
FILLS = {"el": (26, 36), "en": (18, 18), "es": (24, 20), "it": (24, 20)}
PROSE = ("el", "en")


def is_held_out(example: Example) -> bool:
    return int(digest(example.text), 16) % 6 == 0


def training_examples(data: Path) -> Iterator[Example]:
    chance = random.Random(SEED)
    for language, (comments, other) in FILLS.items():
        yield from sources.filled(language, "comments", comments, chance)
        yield from sources.filled(language, "other", other, chance)
    for example in sources.marked_english(data):
        if not is_held_out(example):
            yield example
            if PERSON in example.labels():
                yield sources.swapped(example, chance)
                yield sources.carelessly(chance.choice((example, sources.swapped(example, chance))), chance)
            elif chance.random() < 0.1:
                yield sources.carelessly(example, chance)
    unmarked = chance.sample(list(sources.reviews(data)), 1200)
    for language in ("el", "es", "it"):
        unmarked += sources.treebank(data, language)
        unmarked += chance.sample(list(sources.subtitles(data, language)), 2000 if language == "el" else 500)
    hosts = [*unmarked, *chance.sample(list(sources.reviews(data)), 6000)]
    unmarked += filter(None, (sources.grafted(example, chance) for example in hosts if len(example.text) < 170))
    for example in unmarked:
        yield example
        if chance.random() < (0.4 if example.language == "el" else 0.25):
            yield sources.carelessly(example, chance)


def rough_examples(data: Path, examples: Sequence[Example]) -> Iterator[Example]:
    """What students type that is easily taken for a name: one-word answers, slips, brands and places."""
    chance = random.Random(SEED)
    for language in LANGUAGES:
        yield from sources.filled(language, "short", 0, chance)
    yield from sources.filled("en", "lookalikes", 36, chance)
    yield from chance.sample(list(sources.subtitles(data, "en")), 600)
    short = [example for example in examples if len(example.text) < 100]
    yield from (sources.mistyped(example, chance) for example in chance.sample(short, 2500))
    for example in chance.sample(short, 2000):
        fragment = sources.fragment(example, chance)
        yield sources.mistyped(fragment, chance) if chance.random() < 0.4 else fragment


def wider_examples(data: Path) -> Iterator[Example]:
    """Sign-offs, people and places that no list has, and ordinary nouns where a name might stand."""
    chance = random.Random(SEED)
    for example in islice(sources.marked_english(data), sources.WEB_SENTENCES):
        yield from variants(example, chance)
    yield from sources.filled("en", "signed", 24, chance)
    yield from sources.filled("en", "elsewhere", 24, chance)
    yield from sources.filled("el", "things", 40, chance)
    yield from sources.filled("it", "things", 30, chance)


def word_lists() -> dict[str, set[str]]:
    """What the head's signs know as given names, surnames and places."""
    written = [
        place
        for language in LANGUAGES
        for slot in ("L", "Lf", "Ln", "Lm")
        for place in sources.slots(language).get(slot, [])
    ]
    given, family = (
        {
            fold(name)
            for name in sources.slots("en")[slot] + names("en", kind)
            if name.isalpha() and not is_common(name, "en")
        }
        for slot, kind in (("given", "first"), ("family", "last"))
    )
    return {"given": name_list("first") | given, "family": name_list("last") | family, "places": place_list(written)}


def write_lists() -> None:
    for file, listed in word_lists().items():
        (shipped.DATA / f"names/{file}.txt").write_text("\n".join(sorted(listed)) + "\n", encoding="utf-8")


def typed_examples(comments: Sequence[tuple[str, str]]) -> Iterator[Example]:
    """Comments as students type them. `comments` has written ones, with masks for names, and their languages."""
    chance = random.Random(SEED)
    for language in LANGUAGES:
        for example in filterfalse(is_held_out, sources.bracketed("typed", language)):
            yield from (example, example, sources.carelessly(example, chance))
            # Another person would need the right case in Greek, and initials are a kind of their own.
            if language != "el" and any(label == PERSON and len(piece) > 4 for piece, label in example.pieces):
                for _ in range(SWAPS):
                    other = sources.swapped(example, chance)
                    yield other.retyped(str.lower) if example.text.islower() else other
    for text, language in comments:
        for _ in range(SWAPS if MASK.search(text) else chance.random() < 0.5):
            example = sources.commented(text, language, chance)
            example = sources.carelessly(example, chance) if chance.random() < 0.6 else example
            yield sources.mistyped(example, chance) if chance.random() < 0.15 else example


def prose_examples() -> Iterator[Example]:
    """Edited and everyday writing, whose people and places recur nowhere else."""
    chance = random.Random(SEED)
    for language in PROSE:
        for example in filterfalse(is_held_out, sources.bracketed("prose", language)):
            yield from (example, example, example, sources.carelessly(example, chance))
            if language == "en":
                yield from variants(example, chance)


def examples(data: Path, comments: Sequence[tuple[str, str]]) -> list[Example]:
    found = list(training_examples(data))
    found += [*rough_examples(data, found), *wider_examples(data), *typed_examples(comments), *prose_examples()]
    return [sources.doubted(each) if each.source in ("web-en", "tweets-en") else each for each in found]
