"""Scores what `gnomi annotate` says of single answers.

A test set is a JSON Lines file. Each line is an input of that command (`text`, and perhaps `language`, `purpose` and
`tutors`) with the right answer in `gold`, which the engine never sees. Each scorer says what `gold` holds.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

from sklearn.metrics import f1_score, recall_score

from apps.nlp.engine import json_lines
from apps.nlp.engine.analyser import Analyser
from apps.nlp.engine.annotation import annotate
from apps.nlp.engine.aspects.codebook import parse
from apps.nlp.engine.names.titles import TITLES
from apps.nlp.engine.text import fold
from apps.nlp.engine.words.languages import detect
from apps.nlp.engine.words.lemmas import INFLECTED
from training.inputs import json_rows

Row = dict[str, Any]
Figures = dict[str, float]


def _annotated(path: Path, codebook: Path | None = None) -> Iterator[tuple[Row, Row]]:
    analyser = Analyser(codebook=parse(json_lines.document(codebook)) if codebook else ())
    with path.open("rb") as stream:
        yield from zip(json_rows(path), annotate(analyser, json_lines.answers(stream)), strict=True)


def _bag(*texts: str) -> Counter[str]:
    found = re.findall(r"[^\W\d_]{2,}", " ".join(texts).lower())
    return Counter(word for word in found if fold(word) not in TITLES)


def names(path: Path) -> Figures:
    """`gold` lists each mention of a person. `"partial": true` says that some are unlisted.

    A mention is masked if none of its words stays readable. Titles and single letters are not counted.
    """
    hidden: list[bool] = []
    others, lost, partial = 0, 0, False
    for row, said in _annotated(path):
        ordinary, shown = _bag(row["text"]) - _bag(*row["gold"]), _bag(said["masked"])
        readable = shown - ordinary
        hidden += [readable.keys().isdisjoint(_bag(mention)) for mention in row["gold"]]
        others += ordinary.total()
        lost += (ordinary - shown).total()
        partial |= bool(row.get("partial"))
    figures = {"mentions masked": mean(hidden)}
    return figures if partial else figures | {"other words masked": lost / others}


def words(path: Path) -> Figures:
    """`gold` has `[form, lemma, UPOS]` for each word, and `language` is required.

    Only nouns, verbs, adjectives and adverbs count, and a word that the tokeniser divides differently is wrong.
    """
    lemmas, tags, languages = [], [], []
    for row, said in _annotated(path):
        unused = said["tokens"]
        languages.append(detect(row["text"]) == row["language"])
        for form, lemma, pos in row["gold"]:
            place = next((place for place, token in enumerate(unused) if token["text"] == form), None)
            token = None if place is None else unused.pop(place)
            if pos in INFLECTED:
                lemmas.append(token is not None and token["lemma"].lower() == lemma.lower())
                tags.append(token is not None and token["pos"] == pos)
    return {"lemmas": mean(lemmas), "tags": mean(tags), "language": mean(languages)}


def _macro_f1(pairs: list[tuple[Any, Any]]) -> Figures:
    gold, said = zip(*pairs, strict=True)
    return {"macro-F1": f1_score(gold, said, labels=sorted(set(gold)), average="macro")}


def sentiment(path: Path) -> Figures:
    """`gold` is true for positive and false for negative."""
    return _macro_f1([(bool(row["gold"]), said["positive"] >= 0.5) for row, said in _annotated(path)])


def emotion(path: Path) -> Figures:
    """`gold` is joy, anger, fear or sadness, and is compared with the likeliest of them."""
    return _macro_f1([(row["gold"], Counter(said["emotions"]).most_common(1)[0][0]) for row, said in _annotated(path)])


def aspects(path: Path, codebook: Path) -> Figures:
    """`gold` lists names from the codebook, which is a file for `gnomi annotate --codebook`."""
    pairs = [(row["gold"], said["aspects"]) for row, said in _annotated(path, codebook)]
    every = sorted({name for pair in pairs for side in pair for name in side})
    gold, said = ([name in own for own in side for name in every] for side in zip(*pairs, strict=True))
    return {f"micro-F1 with {codebook.name}": f1_score(gold, said)}


def alerts(path: Path) -> Figures:
    """`gold` is true if the comment deserves an alert.

    `caught` is the share of those that raise one, of any kind, and `quiet` the share of the others that raise none.
    """
    gold, said = zip(*((bool(row["gold"]), bool(said["alerts"])) for row, said in _annotated(path)), strict=True)
    sides = {"quiet": False, "caught": True}
    return {name: recall_score(gold, said, pos_label=side) for name, side in sides.items() if side in gold}
