"""Statements for tests: made up from a number, or read by the real analyser."""

import numpy as np

from apps.nlp.engine.encoder.runtime import VECTOR_SIZE
from apps.nlp.engine.records import Answer, Match, Statement
from apps.nlp.engine.summaries import answers
from tests.nlp.engine.analysers import shared

POSITIVE = {"positive": 0.97, "negative": 0.03, "neutral": 0.5}


def made(text, author, matter=0, sentiment="positive", points=(), *, language="en", suggestion=False):
    """Every word is a term, and sentences of one `matter` lie close together. `points` maps each to its chance."""
    vector = np.random.default_rng(matter).normal(size=VECTOR_SIZE)
    vector += 0.3 * np.random.default_rng(list(text.encode())).normal(size=VECTOR_SIZE)
    forms = tuple(word for word in text.split() if word.isalnum())
    terms = tuple(form.lower() for form in forms)
    matches = tuple(Match(point, chance, 0, len(text)) for point, chance in dict(points).items())
    return Statement(
        text,
        author,
        language,
        terms,
        forms,
        vector.astype("f2"),
        sentiment,
        POSITIVE[sentiment],
        suggestion,
        (),
        matches,
    )


def crowd(*groups):
    """Each group is how many students, their words, and then as in `made`. Each student adds a word of their own."""
    rows = [row for size, *row in groups for _ in range(size)]
    return [made(f"{words} w{author}", author, *rest) for author, (words, *rest) in enumerate(rows)]


def analysed(texts, purpose="general"):
    return answers.statements(shared(), [Answer(text, purpose) for text in texts])


def authors(theme, statements):
    return {statements[member].author for member in theme.members}
