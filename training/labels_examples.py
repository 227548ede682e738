"""Read the labelled sentences that the heads learn from. docs/developing/training.md has the line format."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from apps.nlp.engine.encoder import runtime
from apps.nlp.engine.labels.heads import FLAGS
from apps.nlp.engine.records import ALERTS, LANGUAGES, Vectors
from apps.nlp.engine.text import digest
from apps.nlp.engine.words.tidy import readable

from .inputs import csv_rows, json_rows, lines

FOLDER = Path(__file__).parent / "examples" / "labels"
PURPOSE_CODES = {"p": "positive", "n": "negative", "s": "suggestion", "g": "general"}
SENTIMENT_CODES = {"+": "positive", "0": "neutral", "-": "negative"}
MOOD_CODES = {"w": "worried", "d": "sad", "a": "amused", "y": "satisfied", "i": "indignant"}
# A letter for each flag and alert, in the order of FLAGS.
FLAG_CODES = dict(zip("SNTADHXI", FLAGS, strict=True))
EMOTION_OF_MOOD = {"worried": "fear", "sad": "sadness", "amused": "joy", "satisfied": "joy", "indignant": "anger"}
PROMPTS = {"best": "positive", "change": "suggestion", "growth": "general", "other": "general"}
# Real sentences whose hash starts with one of these are shown to the alert heads. No labelled one does.
TRAINING_DIGITS = "def"
_CODE = re.compile(f"[pnsg][-+0][{''.join([*MOOD_CODES, *FLAG_CODES])}]*")


@dataclass(frozen=True)
class Example:
    """`labels` gives, for each head that may learn from the sentence, the classes that it may belong to."""

    text: str
    language: str
    purpose: str
    source: str
    labels: dict[str, tuple[str | bool, ...]]
    weight: float = 1.0


def parse(code: str, text: str, language: str, source: str) -> Example:
    if not _CODE.fullmatch(code):
        raise ValueError(f"Bad label code {code!r} in {source}-{language}.")
    sentiment = SENTIMENT_CODES[code[1]]
    moods = tuple(MOOD_CODES[letter] for letter in code[2:] if letter in MOOD_CODES)
    moods = moods or (("satisfied",) if sentiment == "positive" else ("none",))
    labels: dict[str, tuple[str | bool, ...]] = {name: (letter in code[2:],) for letter, name in FLAG_CODES.items()}
    labels |= {"sentiment": (sentiment,), "moods": moods}
    if moods != ("none",):
        labels["emotions"] = (EMOTION_OF_MOOD[moods[0]],)
    elif sentiment == "negative":
        labels["emotions"] = ("anger", "sadness")
    if source == "general":
        del labels["about_staff"], labels["suggestion"]
    return Example(text, language, PURPOSE_CODES[code[0]], source, labels)


def written(*sources: str) -> list[Example]:
    """The model-written examples of the given kinds."""
    return [
        parse(*line.split(" ", 1), language, source)
        for source in sources
        for language in LANGUAGES
        for line in lines(FOLDER / f"{source}-{language}.txt")
    ]


def emotions(data: Path) -> Iterator[Example]:
    """Public emotion data. The Greek and Italian labels were projected from English subtitles, and count for less."""
    for language in LANGUAGES:
        for row in json_rows(data / f"train/emotion-{language}.jsonl"):
            labels = {"emotions": (row["gold"],), "sentiment": ("positive" if row["gold"] == "joy" else "negative",)}
            yield Example(row["text"], language, "general", "emotion", labels, 1.0 if language in ("en", "es") else 0.3)


def treebank(data: Path, most: int = 900) -> list[Example]:
    """Everyday sentences with no alert, for the languages that have no real comments."""
    found = []
    for language in ("el", "es", "it"):
        rows = json_rows(data / f"train/words-{language}.jsonl")
        texts = sorted((row["text"] for row in rows if len(row["text"]) < 140), key=digest)[:most]
        found += [
            Example(text, language, "general", "treebank", dict.fromkeys(ALERTS, (False,)), 0.5) for text in texts
        ]
    return found


def _sentences(comment: str) -> list[str]:
    # The labels are keyed by the hash of these pieces, so this split must not follow the product's.
    return [piece for part in re.split(r"(?<=[.!?])\s+|\n+", comment) if (piece := " ".join(part.split()))]


def real_sentences(data: Path) -> dict[str, tuple[str, str]]:
    """Each distinct real sentence and its question's purpose, keyed by a hash of both."""
    found = {}
    for name, column in (("course-comments.csv", "comment_text"), ("course-reviews.csv", "comment")):
        for row in csv_rows(data / "real" / name):
            purpose = PROMPTS[row.get("prompt_type", "other")]
            found |= {digest(purpose + text)[:10]: (text, purpose) for text in _sentences(row[column])}
    return found


def real(data: Path, source: str) -> list[Example]:
    """Model-labelled real sentences. The repository holds only their hashes."""
    sentences = real_sentences(data)
    labelled = map(str.split, lines(FOLDER / f"{source}.txt"))
    return [parse(code, sentences[key][0], "en", source) for code, key in labelled]


def unread(data: Path, first_digits: str) -> list[Example]:
    """The real sentences whose hash starts with one of the digits. Alerts are rare, so all are taken to have none."""
    return [
        Example(text, "en", purpose, "unread", dict.fromkeys(ALERTS, (False,)), 0.5)
        for key, (text, purpose) in sorted(real_sentences(data).items())
        if key[0] in first_digits
    ]


@lru_cache
def _known(cache: Path | None) -> dict[str, Vectors]:
    if not cache or not cache.exists():
        return {}
    with np.load(cache) as arrays:
        return dict(zip(arrays["keys"].tolist(), arrays["vectors"], strict=True))


def embed(examples: Sequence[Example], cache: Path | None) -> Vectors:
    """Encode the examples as the analyser would, keeping the vectors in `cache` for the next run."""
    texts = [readable(row.text, row.language) if row.language else row.text for row in examples]
    known = _known(cache)
    if missing := [text for text in dict.fromkeys(texts) if digest(text) not in known]:
        known |= dict(zip(map(digest, missing), runtime.load().embed(missing), strict=True))
        if cache:
            np.savez(cache, keys=list(known), vectors=list(known.values()))
    return np.array([known[digest(text)] for text in texts])
