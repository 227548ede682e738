"""Read the labelled sentences that the heads learn from. docs/developing/training.md has the line formats."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from apps.nlp.engine.labels.heads import FLAGS
from apps.nlp.engine.records import ALERTS, LANGUAGES
from apps.nlp.engine.text import digest

from .inputs import json_rows, lines
from .retyping import Change

FOLDER = Path(__file__).parent / "examples" / "labels"
PURPOSE_CODES = {"p": "positive", "n": "negative", "s": "suggestion", "g": "general"}
SENTIMENT_CODES = {"+": "positive", "0": "neutral", "-": "negative"}
MOOD_CODES = {"w": "worried", "d": "sad", "a": "amused", "y": "satisfied", "i": "indignant"}
# A letter for each flag and alert, in the order of FLAGS.
FLAG_CODES = dict(zip("SNTADHXI!", FLAGS, strict=True))
EMOTION_OF_MOOD = {"worried": "fear", "sad": "sadness", "amused": "joy", "satisfied": "joy", "indignant": "anger"}
_CODE = re.compile(f"[-+0][{''.join([*MOOD_CODES, *FLAG_CODES])}]*")

Allowed = dict[str, tuple[str | bool, ...]]


@dataclass(frozen=True)
class Example:
    """A sentence, in one part or more. `points` has those that each part makes, or is None if nobody has said.

    `labels` gives, for each head that may learn from the sentence, the classes that it may belong to. `follows` means
    that the example before it is the sentence before it.
    """

    parts: tuple[str, ...]
    language: str
    purpose: str
    labels: Allowed
    points: tuple[tuple[str, ...], ...] | None = None
    follows: bool = False
    weight: float = 1.0

    @property
    def text(self) -> str:
        return " ".join(self.parts)

    @property
    def made(self) -> set[str]:
        return {point for points in self.points or () for point in points}

    def retyped(self, change: Change) -> "Example":
        return replace(self, parts=tuple(map(change, self.parts)))


def labels_of(code: str) -> Allowed:
    if not _CODE.fullmatch(code):
        raise ValueError(f"Bad label code {code!r}.")
    sentiment = SENTIMENT_CODES[code[0]]
    moods = tuple(MOOD_CODES[letter] for letter in code if letter in MOOD_CODES)
    moods = moods or (("satisfied",) if sentiment == "positive" else ("none",))
    labels: Allowed = {name: (letter in code,) for letter, name in FLAG_CODES.items()}
    labels |= {"sentiment": (sentiment,), "moods": moods}
    if moods != ("none",):
        labels["emotions"] = (EMOTION_OF_MOOD[moods[0]],)
    elif sentiment == "negative":
        labels["emotions"] = ("anger", "sadness")
    return labels


def written(source: str) -> Iterator[Example]:
    """The model-written examples of one kind."""
    # Only the examples of alerts say which are urgent, and the general ones are not about courses.
    unsaid = {"alerts": (), "general": ("about_staff", "suggestion", "urgent")}.get(source, ("urgent",))
    for language in LANGUAGES:
        for line in lines(FOLDER / f"{source}-{language}.txt"):
            code, text = line.split(" ", 1)
            labels = {name: allowed for name, allowed in labels_of(code[1:]).items() if name not in unsaid}
            yield Example((text,), language, PURPOSE_CODES[code[0]], labels)


def is_held_out(text: str) -> bool:
    """One in ten of the written alerts and answers is kept for validation."""
    return int(digest(text), 16) % 10 == 0


def emotions(data: Path) -> Iterator[Example]:
    """Public emotion data. The Greek and Italian labels were projected from English subtitles, and count for less."""
    for language in LANGUAGES:
        for row in json_rows(data / f"train/emotion-{language}.jsonl"):
            sentiment = "positive" if row["gold"] == "joy" else "negative"
            labels: Allowed = {"emotions": (row["gold"],), "sentiment": (sentiment,)}
            yield Example((row["text"],), language, "general", labels, weight=1.0 if language in ("en", "es") else 0.3)


def ordinary(text: str, language: str) -> Example:
    """A sentence that is not about a course, and so makes no point and raises no alert."""
    return Example((text,), language, "general", dict.fromkeys(ALERTS, (False,)), ((),), weight=0.3)
