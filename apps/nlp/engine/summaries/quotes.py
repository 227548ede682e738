"""Choose the quotations that speak for the most students."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from ..records import Theme
from .corpus import Corpus, spread
from .similarity import Space
from .themes import awkwardness

# So many sentences stand for all, beside each theme's first.
SAMPLE = 400
# Under this, two sentences are no more alike than any two comments on a course.
UNRELATED = 0.05
# What a student counts for whose sentence only judges the whole.
OVERALL = 0.3


def choose(
    corpus: Corpus, space: Space, themes: Sequence[Theme], overall: Collection[str], count: int, language: str | None
) -> list[int]:
    """Positions of statements, those of themes first and in their order.

    A theme is quoted by its first sentence, which speaks for all its members. Any sentence also speaks, in part, for
    those like it. Complaints get their share of the quotes even when they are spread over small themes.
    """
    sentence_of = {position: at for at, copies in enumerate(corpus.copies) for position in copies}
    firsts = [sentence_of[theme.members[0]] for theme in themes]
    chosen_from = np.union1d(spread(len(corpus.sentences), max(SAMPLE, count)), firsts).astype(np.intp)
    place = {at: row for row, at in enumerate(chosen_from.tolist())}
    sentences = [corpus.sentences[at] for at in place]
    cover = ((space.between(chosen_from, chosen_from) - UNRELATED) / (1 - UNRELATED)).clip(0)
    np.fill_diagonal(cover, 1)
    for theme, first in zip(themes, firsts, strict=True):
        cover[place[first], [place[at] for member in theme.members if (at := sentence_of[member]) in place]] = 1
    # A student counts once, however many sentences they wrote.
    written = Counter(statement.author for statement in corpus.statements)
    weights = np.array(
        [sum(sorted(1 / written[corpus.statements[p].author] for p in corpus.copies[at])) for at in place]
    )
    weights *= [OVERALL if s.points and all(match.point in overall for match in s.points) else 1 for s in sentences]
    merit = np.array([max(0.1, 1 - awkwardness(sentence, language)) for sentence in sentences])
    merit[[place[first] for first in firsts]] = 1
    complaints = np.array([sentence.sentiment == "negative" or sentence.suggestion for sentence in sentences])
    owed = min(int(count * np.average(complaints, weights=weights) + 0.25), count // 3)

    rows: list[int] = []
    covered = np.zeros(len(place), np.float32)
    for turn in range(min(count, len(place))):
        gains = ((cover - covered).clip(0) @ weights * merit).round(4)
        if owed - complaints[rows].sum() >= count - turn:
            gains[~complaints] = -1
        gains[rows] = -2
        rows.append(int(gains.argmax()))
        covered = np.maximum(covered, cover[rows[-1]])
    quoted = sorted(chosen_from[rows].tolist(), key=lambda at: firsts.index(at) if at in firsts else len(firsts))
    return [themes[firsts.index(at)].members[0] if at in firsts else corpus.copies[at][0] for at in quoted]
