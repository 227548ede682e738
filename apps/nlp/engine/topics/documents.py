"""Analysed answers as the documents of a topic model."""

from collections.abc import Sequence

from ..records import Sentence, showable
from .corpus import Document


def document(sentences: Sequence[Sentence]) -> Document:
    """Only masked text, and neither withheld sentences nor those that the rule set drops."""
    used = [one for one, shown in zip(sentences, showable(sentences), strict=True) if shown and not one.dropped]
    return Document(" ".join(sentence.masked for sentence in used), [sentence.terms for sentence in used])
