"""How the whole finder does on sentences that it was not trained on."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice, product
from pathlib import Path

from apps.nlp.engine.analyser import Analyser
from apps.nlp.engine.names.titles import TITLES
from apps.nlp.engine.records import LANGUAGES, Answer
from apps.nlp.engine.text import fold
from training import names_examples as sources
from training.names import PROSE, SEED, is_held_out
from training.names_examples import OTHER, PERSON, Example


def held_out_examples(data: Path) -> list[Example]:
    written = [example for language in LANGUAGES for example in sources.bracketed("held-out", language)]
    chance = random.Random(SEED)
    careless = [sources.carelessly(example, chance) for example in written]
    files = [*product(["typed"], LANGUAGES), *product(["prose"], PROSE)]
    return [
        *written,
        *(Example(example.pieces, example.language, f"careless-{example.language}") for example in careless),
        *(
            Example(example.pieces, language, f"{kind}-{language}")
            for kind, language in files
            for example in filter(is_held_out, sources.bracketed(kind, language))
        ),
        *filter(is_held_out, islice(sources.marked_english(data), sources.WEB_SENTENCES, None)),
    ]


def evaluate(examples: Sequence[Example]) -> dict[str, Counter[str]]:
    """Per source: mentions and those wholly masked, other words and those masked. There is no roster.

    Addresses and handles are not counted, since the corpora do not mark them.
    """
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    analysed = Analyser(codebook=()).analyse([Answer(example.text, language=example.language) for example in examples])
    for example, sentences in zip(examples, analysed, strict=True):
        count, start = counts[example.source], 0
        masked = [
            range(s.start + f.start, s.start + f.end) for s in sentences for f in s.findings if f.kind != "contact"
        ]
        for piece, label in example.pieces:
            words = re.finditer(r"[^\W\d_]+" if label == PERSON else r"[^\W\d_]{2,}", piece)
            hidden = [any(start + w.start() in span for span in masked) for w in words if fold(w[0]) not in TITLES]
            if label == PERSON:
                count.update(mentions=1, masked=all(hidden))
            elif label == OTHER:
                count.update(words=len(hidden), lost=sum(hidden))
            start += len(piece)
    return counts


def report(data: Path) -> None:
    for source, count in evaluate(held_out_examples(data)).items():
        print(source, "{masked}/{mentions} mentions masked, {lost}/{words} other words".format_map(count))
