"""Statements for tests: made up from a number, or read by the real analyser."""

from functools import cache

import numpy as np

from apps.nlp.engine.analyser import Analyser
from apps.nlp.engine.records import Answer, Statement
from apps.nlp.engine.summaries import answers

POSITIVE = {"positive": 0.97, "negative": 0.03, "neutral": 0.5}


def made(text, author, matter=0, sentiment="positive", *, language="en", suggestion=False):
    """Every word is a term, and sentences of one `matter` lie close together."""
    vector = np.random.default_rng(matter).normal(size=768)
    vector += 0.5 * np.random.default_rng(list(text.encode())).normal(size=768)
    forms = tuple(word for word in text.split() if word.isalnum())
    terms = tuple(form.lower() for form in forms)
    return Statement(
        text, author, language, terms, forms, vector.astype("f2"), sentiment, POSITIVE[sentiment], suggestion
    )


@cache
def _analyser():
    return Analyser()


def analysed(texts, purpose="general"):
    return answers.statements(_analyser(), [Answer(text, purpose) for text in texts])


def authors(theme, statements):
    return {statements[member].author for member in theme.members}
