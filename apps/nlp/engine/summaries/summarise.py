"""Themes and representative quotes for the answers to one question."""

from collections.abc import Sequence

from ..records import EngineError, Statement, Summary, Theme
from . import labels, lexical, semantic, stance
from .corpus import Corpus
from .quotes import choose
from .similarity import Space

METHODS = ("semantic", "lexical")
# What one student said may be quoted, but is not a theme.
LEAST_STUDENTS = 2


def summarise(
    statements: Sequence[Statement],
    *,
    method: str = "semantic",
    quotes: int = 5,
    per_cluster: int = 2,
    purpose: str = "general",
    language: str | None = None,
) -> Summary:
    """`per_cluster` is the lexical method's z. `language` is the reader's, preferred for labels and quotes."""
    if method not in METHODS:
        raise EngineError(f"There is no summary method {method!r}. Choose {' or '.join(METHODS)}.")
    if not statements:
        return Summary((), ())
    corpus = Corpus.of(statements)
    if method == "lexical":
        groups, quoted = lexical.group_and_quote(corpus, per_cluster)
        sides = _sides(corpus, groups, purpose)
    else:
        space = Space.of(corpus.points)
        sides = _sides(corpus, semantic.group(space), purpose)
        quoted = choose(corpus, sides, space.meaning, quotes, language)
    shared = [side for side in sides if side.students >= LEAST_STUDENTS]
    named = zip(shared, labels.name(corpus, shared, language), strict=True)
    themes = tuple(_theme(corpus, side, label) for side, label in named if label)
    return Summary(themes, tuple(corpus.copies[point][0] for point in quoted[:quotes]))


def _sides(corpus: Corpus, groups: Sequence[Sequence[int]], purpose: str) -> list[stance.Side]:
    found = [side for group in groups for side in stance.sides(corpus, group, purpose)]
    return sorted(found, key=lambda side: (-side.students, side.points[0]))


def _theme(corpus: Corpus, side: stance.Side, label: str) -> Theme:
    members = corpus.positions(side.points)
    sources = corpus.positions(point for point in side.points if labels.contains(corpus.points[point].text, label))
    sentiment = stance.sentiment(corpus.statements[position] for position in members)
    return Theme(label, tuple(members), tuple(sources), side.students, sentiment, side.stance)
