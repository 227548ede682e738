"""Themes and representative quotes for the answers to a question."""

from collections import Counter
from collections.abc import Sequence

from ..points.library import Library, shipped_library
from ..records import EngineError, Statement, Summary, Theme
from . import lexical, notes, quotes
from .corpus import Corpus
from .shared_points import leading, shared_points
from .similarity import Space
from .themes import LEAST_STUDENTS

METHODS = ("semantic", "lexical")


def summarise(
    statements: Sequence[Statement],
    *,
    method: str = "semantic",
    count: int = 5,
    per_cluster: int = 2,
    language: str | None = None,
    points: Library | None = None,
    shared: Sequence[Theme] | None = None,
) -> Summary:
    """`count` is how many to quote, and `per_cluster` the lexical method's z.

    `language` is the reader's. Without one, points are labelled in that of most statements. `shared` gives the
    statements' points, if those were found among more statements than these.
    """
    if method not in METHODS:
        raise EngineError(f"There is no summary method {method!r}. Choose {' or '.join(METHODS)}.")
    if not statements:
        return Summary((), ())
    corpus = Corpus.of(statements)
    if method == "lexical":
        groups, quoted = lexical.group_and_quote(corpus, per_cluster)
        return Summary(tuple(notes.notes(corpus, groups)), tuple(corpus.copies[at][0] for at in quoted[:count]))
    points, space = points or shipped_library(), Space(corpus.sentences)
    language = language or Counter(sorted(statement.language for statement in statements)).most_common(1)[0][0]
    shared = leading(shared_points(statements, points, language) if shared is None else shared, points)
    taken = {member for theme in shared for member in theme.members}
    themes = [theme for theme in shared if theme.students >= LEAST_STUDENTS]
    themes += notes.notes(corpus, list(notes.groups(corpus, space, taken, language)))
    overall = {point.id for point in points.values() if point.overall}
    return Summary(tuple(themes), tuple(quotes.choose(corpus, space, themes, overall, count, language)))
