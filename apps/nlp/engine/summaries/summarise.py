"""Themes and representative quotes for the answers to one question."""

from collections.abc import Sequence

from ..records import EngineError, Statement, Summary, Theme
from . import labels, lexical, semantic, stance
from .corpus import Corpus
from .quotes import best_first, choose, readable_first
from .similarity import Space

METHODS = ("semantic", "lexical")
# What one student said may be quoted, but is not a theme.
LEAST_STUDENTS = 2
# Among thousands, a few sentences fall together by chance.
LEAST_SHARE = 0.004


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
        named, _ = _themes(corpus, groups, purpose, language)
    else:
        space = Space.of(corpus.points)
        named, strays = _themes(corpus, semantic.group(space), purpose, language)
        named = [(best_first(corpus, side, space, language), label) for side, label in named]
        quoted = choose([side for side, _ in named] + readable_first(corpus, strays, language), space, quotes)
    themes = tuple(_theme(corpus, side, label) for side, label in named)
    return Summary(themes, tuple(corpus.copies[point][0] for point in quoted[:quotes]))


def _themes(
    corpus: Corpus, groups: Sequence[Sequence[int]], purpose: str, language: str | None
) -> tuple[list[tuple[stance.Side, labels.Label]], list[stance.Side]]:
    """The sides that are themes, with their labels, and the other sides. Both have the largest first."""

    def size(side: stance.Side) -> tuple[int, int]:
        return -side.students, side.points[0]

    sides = sorted((side for group in groups for side in stance.sides(corpus, group, purpose)), key=size)
    least = max(LEAST_STUDENTS, LEAST_SHARE * len({statement.author for statement in corpus.statements}))
    named = labels.name(corpus, [side for side in sides if side.students >= least], language)
    in_themes = {point for side, _ in named for point in side.points}
    return sorted(named, key=lambda pair: size(pair[0])), [side for side in sides if side.points[0] not in in_themes]


def _theme(corpus: Corpus, side: stance.Side, label: labels.Label) -> Theme:
    members = corpus.positions(side.points)
    sources = corpus.positions(
        point for point in side.points if labels.contains(corpus.points[point].text, label.typed)
    )
    sentiment = stance.sentiment(corpus.statements[position] for position in members)
    return Theme(label.text, tuple(members), tuple(sources), side.students, sentiment, side.stance)
