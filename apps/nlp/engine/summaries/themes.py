"""What every kind of theme needs: a count of students, a tone, and a sense of which sentence reads best."""

from collections import Counter
from collections.abc import Sequence

from ..records import Statement
from ..text import fold
from .corpus import wording

# What one student said may be quoted, but is not a theme.
LEAST_STUDENTS = 2
# A sentence that opens with one of these leans on the sentence before it.
_LEANING = {
    language: frozenset(fold(words).split())
    for language, words in {
        "en": "it its this that these those they them which also and but so or however because then otherwise plus "
        "though although therefore thus instead other besides especially for as not",
        "el": "αυτό αυτά αυτή αυτές επίσης και αλλά όμως ωστόσο έτσι επιπλέον γιατί οπότε επομένως δηλαδή κάτι ειδικά",
        "es": "esto eso esos esas también y pero además así porque entonces aunque sin",
        "it": "questo ciò questi queste anche e ma però inoltre quindi così perché tuttavia infatti",
    }.items()
}


def students(statements: Sequence[Statement], members: Sequence[int]) -> int:
    return len({statements[member].author for member in members})


def tone(statements: Sequence[Statement], members: Sequence[int]) -> str:
    counts = Counter(statements[member].sentiment for member in members)
    fewer, more = sorted((counts["positive"], counts["negative"]))
    if 2 * counts["neutral"] > counts.total():
        return "neutral"
    if 2 * fewer >= more:
        return "mixed"
    return "positive" if counts["positive"] == more else "negative"


def awkwardness(statement: Statement, language: str | None) -> float:
    """Zero for a sentence of moderate length, in the reader's language, that stands alone."""
    text, words = statement.text, wording(statement.text).split() or [""]
    return (
        0.03 * max(0, 8 - len(words))
        + 0.01 * max(0, len(words) - 22)
        + 0.1 * (words[0] in _LEANING.get(statement.language, ()))
        + 0.1 * (text.isupper() or text.endswith((":", ",")) or text.startswith(tuple(").,;:")))
        + 0.1 * (language is not None and statement.language != language)
    )
