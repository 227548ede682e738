"""Notes: students who say much the same and make no point of the library, under the words of one of them."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from ..records import Floats, Integers, Statement, Theme
from ..words import clauses
from ..words.tokens import WORD
from .corpus import Corpus, spread, wording
from .similarity import Space
from .themes import LEAST_STUDENTS, awkwardness, students, tone

# How alike the sentences of a note are on average, at least.
ALIKE = 0.22
# That holds for a small class. The more sentences, the nearer some fall by chance, so each doubling asks for more.
SMALL, PER_DOUBLING, STRICTEST = 25, 0.05, 0.55
# Among thousands, a few sentences fall together by chance.
LEAST_SHARE = 0.01
MOST = 10
# So many sentences are clustered, and the others join the cluster that they resemble most.
CLUSTERED = 800
BLOCK = 2000
LONGEST_LABEL = 30
# What reading badly costs a sentence that would head a note, beside its mean likeness to the rest.
AWKWARD = 0.3
_SIDES = {"positive": 1, "neutral": 0, "negative": -1}


def groups(corpus: Corpus, space: Space, taken: Collection[int], language: str | None) -> Iterator[list[int]]:
    """Clusters by average linkage, each with its most central sentence first. `taken` are left out."""
    from scipy.cluster.hierarchy import fcluster, linkage  # Slow to import, and most commands never summarise.

    left = np.array([at for at, copies in enumerate(corpus.copies) if not any(p in taken for p in copies)], np.intp)
    if len(left) < 2:
        yield from left[:, None].tolist()
        return
    sides = np.array([_SIDES[sentence.sentiment] for sentence in corpus.sentences], np.int8)
    points = np.array([sentence.points[0].point if sentence.points else "" for sentence in corpus.sentences])
    has_point, points = points != "", np.unique(points, return_inverse=True)[1]
    least = min(STRICTEST, ALIKE + PER_DOUBLING * max(0, np.log2(len(left) / SMALL)))

    def between(rows: Integers, columns: Integers) -> Floats:
        """Praise is never like a complaint, nor one point like another."""
        apart = has_point[rows, None] & has_point[columns] & (points[rows, None] != points[columns])
        return np.where(apart | (sides[rows, None] * sides[columns] < 0), -1, space.between(rows, columns))

    repeats = np.array([len(copies) for copies in corpus.copies])
    sample = np.union1d(left[spread(len(left), CLUSTERED)], left[np.argsort(-repeats[left], kind="stable")[:MOST]])
    alike = between(sample, sample)
    distances = (1 - alike[np.triu_indices(len(sample), 1)]).clip(0)
    clusters = fcluster(linkage(distances, "average"), 1 - least, "distance") - 1
    shares = np.equal.outer(np.arange(clusters.max() + 1), clusters) / np.bincount(clusters)[:, None]
    others = np.setdiff1d(left, sample)
    blocks = (shares @ between(sample, others[at : at + BLOCK]) for at in range(0, len(others), BLOCK))
    joined = [np.where(block.max(axis=0) >= least, block.argmax(axis=0), -1) for block in blocks]
    everyone, belongs = np.concatenate([sample, others]), np.concatenate([clusters, *joined])
    costs = np.array([awkwardness(corpus.sentences[at], language) for at in sample])
    for cluster, share in enumerate(shares):
        if repeats[members := everyone[belongs == cluster]].sum() < LEAST_STUDENTS:
            continue
        central = np.where(share > 0, alike @ share - AWKWARD * costs, -np.inf).round(4)
        head = sample[[central.argmax()]]
        nearness = np.where(members == head, 2, between(head, members)[0])
        yield members[np.argsort(-nearness, kind="stable")].tolist()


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
