"""Sentences with the points that they make: real ones, model-written ones, and variations on both."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from apps.nlp.engine.labels.heads import FLAGS
from apps.nlp.engine.names.masks import masks_in
from apps.nlp.engine.points.library import library, lineage, shipped_points
from apps.nlp.engine.words.splitter import split

from . import real as real_answers
from .inputs import lines
from .labels_examples import PURPOSE_CODES, Allowed, Example, is_held_out, labels_of
from .retyping import careless, slips

FOLDER = Path(__file__).parent / "examples" / "points"
JOINTS = {"el": ("και", "επίσης"), "en": ("and", "also", "plus"), "es": ("y", "además"), "it": ("e", "inoltre")}
_SEGMENT = re.compile(r" ([^{}]+) \{([^{}]+)\}")

Passage = list[Example]


def real(data: Path, *, validation: bool) -> Iterator[Example]:
    """Model-labelled real sentences, with their teachers masked."""
    before: tuple[real_answers.RealAnswer | None, int] = None, 0
    for answer, start, end, (code, *points) in real_answers.labelled(data, FOLDER / "real.txt", validation=validation):
        text = real_answers.teachers(data).sub("[tutor]", answer.text[start:end])
        follows = before[0] is answer and not any(map(str.isalpha, answer.text[before[1] : start]))
        yield Example((text,), "en", answer.purpose, labels_of(code), (tuple(points),), follows)
        before = answer, end


def _joined(parts: Sequence[Allowed]) -> Allowed:
    """The labels of a sentence, from those of its parts."""
    labels: Allowed = {name: (any(part[name][0] for part in parts),) for name in FLAGS}
    labels["non_answer"] = (all(part["non_answer"][0] for part in parts),)
    opinions = [part for part in parts if part["sentiment"] != ("neutral",)] or parts
    for name in ("sentiment", "moods", "emotions"):
        if allowed := {label for part in opinions for label in part.get(name, ())}:
            labels[name] = tuple(sorted(allowed))
    return labels


def parse(line: str, language: str) -> Iterator[Example]:
    """A written answer's sentences, as the analyser would split it."""
    texts, tags = zip(*((text, tag.split()) for text, tag in _SEGMENT.findall(line)), strict=True)
    whole, edges = " ".join(texts), list(accumulate((len(text) + 1 for text in texts), initial=0))
    for number, (start, end) in enumerate(split(whole)):
        inside = [at for at in range(len(texts)) if edges[at] < end and start < edges[at + 1] - 1]
        parts = tuple(whole[max(start, edges[at]) : min(end, edges[at + 1] - 1)] for at in inside)
        labels = _joined([labels_of(tags[at][0]) for at in inside])
        # Where a segment runs over two sentences, nothing says which of them makes its points.
        cut = any(tags[at][1:] and len(part) < 0.7 * len(texts[at]) for at, part in zip(inside, parts, strict=True))
        points = None if cut else tuple(tuple(tags[at][1:]) for at in inside)
        yield Example(parts, language, PURPOSE_CODES[line[0]], labels, points, number > 0)


def written(language: str, *, validation: bool) -> Iterator[Example]:
    for path in sorted(FOLDER.glob(f"{language}-*.txt")):
        for line in lines(path):
            if is_held_out(line) == validation:
                yield from parse(line, language)


def labels() -> Iterator[Example]:
    """Each point's own labels."""
    for point in shipped_points():
        for language, label in point.labels.items():
            yield Example((label,), language, "general", {}, ((point.id,),))


def gold(examples: Sequence[Example], points: Sequence[str]) -> NDArray[np.bool_]:
    """Sentences by points."""
    known = library()
    made = [{each for point in example.made for each in lineage(point, known)} for example in examples]
    return np.array([[point in own for point in points] for own in made])


def passages(examples: Sequence[Example]) -> list[Passage]:
    found: list[Passage] = []
    for example in examples:
        if example.follows:
            found[-1].append(example)
        else:
            found.append([example])
    return found


def retyped(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """Each passage again, typed worse, and as a class with no list of tutors would have it masked."""
    for passage in passages(examples):
        language = passage[0].language
        masks = masks_in(language)
        change = careless(language, chance) if chance.random() < 0.5 else slips(0.1, chance)
        name = masks[chance.choice(("name", "name", "tutor"))]

        def retype(
            text: str, change: Callable[[str], str] = change, name: str = name, tutor: str = masks["tutor"]
        ) -> str:
            return name.join(map(change, text.split(tutor))).rstrip(".") or text

        yield from (example.retyped(retype) for example in passage)


def spliced(examples: Sequence[Example], count: int, chance: random.Random) -> Iterator[Example]:
    """Two or three short answers to one question run into one sentence, so that each point meets many others."""
    pools = defaultdict(list)
    for first, *rest in passages(examples):
        if not rest and first.points and len(first.text) < 110 and not first.labels["non_answer"][0]:
            pools[first.language, first.purpose].append(first)
    for pool in chance.choices(list(pools.values()), [len(pool) for pool in pools.values()], k=count):
        chosen = chance.choices(pool, k=chance.choice((2, 2, 3)))
        parts: list[str] = []
        for example in chosen:
            own = list(example.parts)
            if parts:
                parts[-1] = parts[-1].rstrip(".!?;") + chance.choice((",", ",", ""))
                joint = chance.choice(("", "", *JOINTS[example.language][:1], *JOINTS[example.language]))
                own[0] = f"{joint} {own[0][0].lower()}{own[0][1:]}".lstrip()
            parts += own
        points = tuple(points for example in chosen for points in example.points or ())
        yield replace(chosen[0], parts=tuple(parts), points=points, labels=_joined([each.labels for each in chosen]))
