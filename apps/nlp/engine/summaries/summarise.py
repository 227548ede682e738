"""Themes and representative quotes for the answers to a question."""

from collections.abc import Sequence
from itertools import chain

from ..records import EngineError, Statement, Summary, Theme
from . import labels, lexical, semantic, stance
from .corpus import Corpus
from .quotes import best_first, choose, readable_first
from .similarity import Space

METHODS = ("semantic", "lexical")
# What one student said may be quoted, but is not a theme.
LEAST_STUDENTS = 2
# Among thousands, a few sentences fall together by chance.
LEAST_SHARE = 0.01
# Nobody reads further down a list.
MOST_OF_A_STANCE = 15


def summarise(
    statements: Sequence[Statement],
    *,
    method: str = "semantic",
    quotes: int = 5,
    per_cluster: int = 2,
    purpose: str | Sequence[str] = "general",
    language: str | None = None,
) -> Summary:
    """`per_cluster` is the lexical method's z. `language` is the reader's, preferred for labels and quotes.

    To summarise several questions together, give each statement's `purpose`.
    """
    if method not in METHODS:
        raise EngineError(f"There is no summary method {method!r}. Choose {' or '.join(METHODS)}.")
    if not statements:
        return Summary((), ())
    corpus = Corpus.of(statements, purpose)
    if method == "lexical":
        groups, quoted = lexical.group_and_quote(corpus, per_cluster)
        named, _ = _themes(corpus, groups, language)
    else:
        space = Space.of(corpus)
        named, strays = _themes(corpus, semantic.group(corpus, space), language)
        named = [(best_first(corpus, side, label.backers, space, language), label) for side, label in named]
        quoted = choose([side for side, _ in named] + readable_first(corpus, strays, language), space, quotes)
    themes = tuple(_theme(corpus, side, label) for side, label in named)
    return Summary(themes, tuple(corpus.copies[point][0] for point in quoted[:quotes]))


def _themes(
    corpus: Corpus, groups: Sequence[Sequence[int]], language: str | None
) -> tuple[list[tuple[stance.Side, labels.Label]], list[stance.Side]]:
    """The sides that are themes, with their labels, and the other sides. Both have the largest first."""

    def size(side: stance.Side) -> tuple[int, int]:
        return -side.students, side.points[0]

    sides = sorted(stance.sides(corpus, groups), key=size)
    least = max(LEAST_STUDENTS, LEAST_SHARE * len({statement.author for statement in corpus.statements}))
    large = [side for side in sides if side.students >= least]
    leading = [[side for side in large if side.stance == name][:MOST_OF_A_STANCE] for name in stance.STANCES]
    named = labels.name(corpus, sorted(chain(*leading), key=size), language)
    in_themes = {point for side, _ in named for point in side.points}
    return sorted(named, key=lambda pair: size(pair[0])), [side for side in sides if side.points[0] not in in_themes]


def _theme(corpus: Corpus, side: stance.Side, label: labels.Label) -> Theme:
    members = corpus.positions(side.points)
    sources = corpus.positions(point for point in side.points if label.draws_on(corpus.points[point].text))
    sentiment = stance.sentiment(corpus.statements[position] for position in members)
    return Theme(label.text, tuple(members), tuple(sources), side.students, sentiment, side.stance)
