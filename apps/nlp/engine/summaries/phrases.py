"""The runs of a sentence's own words that could serve as a theme's label."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..records import Statement
from ..text import fold
from .wordlists import DETERMINERS, JOINERS, NEGATIONS, QUALIFIERS, VAGUE

LONGEST = 5
MOST_TERMS = 3
# A mask, a word, or a mark of punctuation.
_PIECE = re.compile(r"(\[[^\]]*\])|(\w+(?:['’–-]\w+)*)|\S")
_NONE: frozenset[str] = frozenset()


class Phrase(NamedTuple):
    """`key` is the same for every inflection. `form` rates how well the words would stand alone, from 0 to 1."""

    key: tuple[str, ...]
    text: str
    form: float


class _Word(NamedTuple):
    start: int
    end: int
    folded: str
    term: str


@lru_cache(maxsize=20_000)
def _folded(word: str) -> str:
    return fold(word).replace("’", "'")


def _clauses(statement: Statement) -> Iterator[list[_Word]]:
    """Stretches of words that no mask or punctuation interrupts."""
    terms = {_folded(form): term for form, term in zip(statement.forms, statement.terms, strict=True)}
    clause: list[_Word] = []
    for piece in _PIECE.finditer(statement.text):
        if piece.lastindex == 2:
            word = _folded(piece[2])
            term = terms.get(word, "")
            if not term and not word.isalnum():
                # The tokeniser splits "self-paced" and "l'esame"; a label keeps them whole.
                parts = re.split("['–-]", word)
                term = word if parts[-1] in terms or ("'" not in word and any(p in terms for p in parts)) else ""
            clause.append(_Word(piece.start(), piece.end(), word, term))
        elif clause:
            yield clause
            clause = []
    if clause:
        yield clause


def phrases(statement: Statement) -> Iterator[Phrase]:
    """Every short run that starts on a content word or a qualifier and ends on a content word."""
    qualifiers, joiners, vague, determiners, negations = (
        lists.get(statement.language, _NONE) for lists in (QUALIFIERS, JOINERS, VAGUE, DETERMINERS, NEGATIONS)
    )
    for clause in _clauses(statement):
        for first, opening in enumerate(clause):
            if not opening.term and opening.folded not in qualifiers:
                continue
            before = clause[first - 1] if first else None
            form = 1.0 if before is None or before.folded in determiners else 0.7
            if opening.folded in vague and opening.folded not in qualifiers:
                form *= 0.4
            if any(word.folded in negations for word in clause[max(0, first - 2) : first]):
                form *= 0.2
            key: tuple[str, ...] = ()
            for last in range(first, min(first + LONGEST, len(clause))):
                word = clause[last]
                if word.folded in qualifiers:
                    key += (word.folded,)
                elif word.term and word.folded not in joiners:
                    key += (word.term,)
                    ending = 0.4 if word.folded in vague else 1.0
                    yield Phrase(key, statement.text[opening.start : word.end], form * ending)
                elif word.folded not in joiners:
                    break
                if len(key) == MOST_TERMS:
                    break
