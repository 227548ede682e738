"""Rebuilds the name head and its lists of names, and prints how the whole finder does on held-out sentences.

    python -m training.names DATA [--without NAME ...]

DATA holds `train/` and `real/`. `--without` keeps names out of the training sentences and the lists, so that a check
on those names is fair.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from apps.nlp.engine import shipped
from apps.nlp.engine.encoder import runtime
from apps.nlp.engine.names import head
from apps.nlp.engine.names.finder import NameFinder
from apps.nlp.engine.names.ordinary import is_common
from apps.nlp.engine.names.titles import TITLES
from apps.nlp.engine.records import LANGUAGES, Token
from apps.nlp.engine.rules import default_rule_book
from apps.nlp.engine.text import digest, fold
from apps.nlp.engine.words.tidy import tidy
from apps.nlp.engine.words.tokens import word_spans
from training import names_examples as sources
from training.names_examples import OTHER, PERSON, Example
from training.names_network import Sentence, averaged, fit
from training.names_people import name_list, names
from training.names_places import place_list
from training.names_web import variants

SEED = 7
NETWORKS = 3
# How often each template of course comments, and of other text, is filled.
FILLS = {"el": (26, 36), "en": (18, 18), "es": (24, 20), "it": (24, 20)}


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


def read(examples: Sequence[Example]) -> list[Sentence]:
    sentences = []
    for start in range(0, len(examples), 1000):
        part = examples[start : start + 1000]
        spans = [word_spans(example.text, example.language) for example in part]
        tidied = [tidy(example.text, words, example.language) for example, words in zip(part, spans, strict=True)]
        encoded = runtime.load().encode([text for text, _ in tidied], [words for _, words in tidied])
        for example, words, result in zip(part, spans, encoded, strict=True):
            labels = example.labels()
            signs = head.signs(example.text, words, example.language)
            sentences.append((result.states, signs, np.array([labels[at] for at, _ in words], np.int8)))
    return sentences


def held_out_examples(data: Path) -> list[Example]:
    written = [example for language in LANGUAGES for example in sources.held_out(language)]
    chance = random.Random(SEED)
    careless = [sources.carelessly(example, chance) for example in written]
    return [
        *written,
        *(Example(example.pieces, example.language, f"careless-{example.language}") for example in careless),
        *filter(is_held_out, islice(sources.marked_english(data), sources.WEB_SENTENCES, None)),
    ]


def evaluate(examples: Sequence[Example], sentences: Sequence[Sentence]) -> dict[str, Counter[str]]:
    """Per source: mentions and those wholly masked, other words and those masked. There is no roster.

    Addresses and handles are not counted, since the corpora do not mark them.
    """
    finder = NameFinder(default_rule_book())
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for example, (states, _, _) in zip(examples, sentences, strict=True):
        text, count, start = example.text, counts[example.source], 0
        spans = word_spans(text, example.language)
        scores = head.score(text, spans, states, example.language)
        tokens = [Token(text[left:right], left, right, "", "") for left, right in spans]
        findings = [each for each in finder.find(text, tokens, scores, example.language) if each.kind != "contact"]
        for piece, label in example.pieces:
            words = [
                start + word.start() for word in re.finditer(r"[^\W\d_]{2,}", piece) if fold(word[0]) not in TITLES
            ]
            hidden = [any(finding.start <= word < finding.end for finding in findings) for word in words]
            if label == PERSON:
                count.update(mentions=1, masked=all(hidden))
            elif label == OTHER:
                count.update(words=len(hidden), lost=sum(hidden))
            start += len(piece)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--without", nargs="*", default=[], metavar="NAME")
    options = parser.parse_args()
    without = set(map(fold, options.without))
    for file, listed in word_lists().items():
        (shipped.DATA / f"names/{file}.txt").write_text("\n".join(sorted(listed - without)) + "\n", encoding="utf-8")
    examples = list(training_examples(options.data))
    examples += list(rough_examples(options.data, examples))
    examples += wider_examples(options.data)
    examples = [sources.doubted(each) if each.source in ("web-en", "tweets-en") else each for each in examples]
    examples = [each for each in examples if without.isdisjoint(re.findall(r"\w+", fold(each.text)))]
    sentences = [sentence for sentence in read(examples) if len(sentence[2])]
    weights = averaged([fit(sentences, SEED + number) for number in range(NETWORKS)])
    halved = {name: array.astype(np.float16) for name, array in weights.items()}
    np.savez_compressed(shipped.HEADS / "names.npz", allow_pickle=False, **halved)
    print(f"Fitted on {len(examples)} sentences.")
    held_out = held_out_examples(options.data)
    for source, count in evaluate(held_out, read(held_out)).items():
        print(source, "{masked}/{mentions} mentions masked, {lost}/{words} other words".format_map(count))


if __name__ == "__main__":
    main()
