"""Scores lemmas, parts of speech and language detection on treebank sentences.

    python benchmarks/words.py FOLDER

FOLDER holds words-LANGUAGE.jsonl as for `training/words.py`, but from the test splits. Only nouns, verbs, adjectives
and adverbs count, and a word that the tokeniser divides differently is wrong.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from apps.nlp.engine.analyser import Analyser
from apps.nlp.engine.records import LANGUAGES, Answer, Token
from apps.nlp.engine.text import fold
from apps.nlp.engine.words.languages import detect
from apps.nlp.engine.words.lemmas import INFLECTED


def pairs(
    analyser: Analyser, rows: Sequence[dict[str, Any]], language: str, capitals: bool
) -> Iterator[tuple[Token | None, str, str]]:
    def typed(text: str) -> str:
        return fold(text).upper() if capitals else text

    results = analyser.analyse([Answer(typed(row["text"]), language=language) for row in rows])
    for row, sentences in zip(rows, results, strict=True):
        unused = [token for sentence in sentences for token in sentence.tokens]
        for form, lemma, pos in row["gold"]:
            place = next((place for place, token in enumerate(unused) if token.text == typed(form)), None)
            token = None if place is None else unused.pop(place)
            if pos in INFLECTED:
                yield token, lemma.lower(), pos


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder, analyser = parser.parse_args().folder, Analyser(codebook=[])
    for language, capitals in [*((language, False) for language in LANGUAGES), ("el", True)]:
        rows = [json.loads(line) for line in (folder / f"words-{language}.jsonl").read_bytes().splitlines()]
        scored = list(pairs(analyser, rows, language, capitals))
        lemmas = mean(token is not None and token.lemma == lemma for token, lemma, _ in scored)
        tags = mean(token is not None and token.pos == pos for token, _, pos in scored)
        short, whole = (mean(detect(" ".join(row["text"].split()[:n])) == language for row in rows) for n in (3, None))
        print(
            f"{language}{' in capitals' * capitals}: {len(rows)} sentences, lemmas {lemmas:.3f}, parts of speech "
            f"{tags:.3f}, language {whole:.3f}, from three words {short:.3f}"
        )


if __name__ == "__main__":
    main()
