"""Notes: students who say much the same and make no point of the library, under the words of one of them."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from ..records import Statement, Theme
from ..words import clauses
from ..words.tokens import WORD
from .corpus import Corpus, spread, wording
from .similarity import Space
from .themes import LEAST_STUDENTS, awkwardness, students, tone

# How alike each sentence of a note is to the one whose words head it, at least.
ALIKE = 0.55
# Among thousands, a few sentences fall together by chance.
LEAST_SHARE = 0.01
MOST = 10
# So many sentences are tried as the head of a note.
CANDIDATES = 500
BLOCK = 5000
LONGEST_LABEL = 20
_SIDES = {"positive": 1, "neutral": 0, "negative": -1}


def groups(corpus: Corpus, space: Space, taken: Collection[int], language: str | None) -> Iterator[list[int]]:
    """Again and again, the sentence that the most others resemble, and then those. `taken` are left out."""
    left = np.array([at for at, copies in enumerate(corpus.copies) if not any(p in taken for p in copies)], np.intp)
    if not len(left):
        return
    weights = np.array([len(corpus.copies[at]) for at in left], np.float32)
    sides = np.array([_SIDES[corpus.sentences[at].sentiment] for at in left], np.int8)
    heads = np.union1d(spread(len(left), CANDIDATES), np.argsort(-weights, kind="stable")[: 2 * MOST])
    blocks = (space.between(left[heads], left[at : at + BLOCK]) for at in range(0, len(left), BLOCK))
    alike = np.hstack([np.where(block >= ALIKE, block, 0) for block in blocks])
    alike[sides[heads, None] * sides < 0] = 0
    alike[np.arange(len(heads)), heads] = 1
    costs = np.array([awkwardness(corpus.sentences[at], language) for at in left[heads]])
    for _ in range(2 * MOST):
        support = ((alike @ weights - costs) * (weights[heads] > 0)).round(3)
        if support[best := support.argmax()] <= 1:
            return
        members = np.flatnonzero(alike[best] * weights)
        weights[members] = 0
        yield left[sorted(members, key=lambda member: (member != heads[best], -alike[best, member]))].tolist()


def _label(head: Statement, others: Sequence[Statement]) -> str:
    """The whole sentence or, if that is long, its clause that has the most of the others' words."""
    text = head.text
    words = [word.span() for word in WORD.finditer(text)]
    if len(words) <= LONGEST_LABEL:
        return text.rstrip(".")
    shared = {
        wording(form) for term, form in zip(head.terms, head.forms, strict=True) if any(term in o.terms for o in others)
    }
    start, end = max(clauses.spans(text, words), key=lambda span: len(shared & {*wording(text[slice(*span)]).split()}))
    return "…" * (start > 0) + text[start:end].rstrip(".") + "…" * (end < len(text))


def notes(corpus: Corpus, found: Sequence[Sequence[int]]) -> list[Theme]:
    """A note for each of the largest groups of sentences, under the words of its first."""
    statements, themes = corpus.statements, []
    least = max(LEAST_STUDENTS, LEAST_SHARE * students(statements, range(len(statements))))
    for group in found:
        members = tuple(corpus.positions(group))
        if (counted := students(statements, members)) >= least:
            head, *others = (corpus.sentences[at] for at in group)
            sources = tuple(corpus.copies[group[0]])
            themes.append(Theme(_label(head, others), members, sources, counted, tone(statements, members), "note"))
    return sorted(themes, key=lambda theme: -theme.students)[:MOST]
