"""Analysed answers as the documents of a topic model."""

from collections.abc import Sequence

from ..records import Sentence
from .corpus import Document


def document(sentences: Sequence[Sentence]) -> Document:
    """Only masked text, and neither withheld sentences nor those that the rule set drops."""
    used = [sentence for sentence in sentences if not sentence.failed and not sentence.dropped]
    return Document(" ".join(sentence.masked for sentence in used), [sentence.terms for sentence in used])
