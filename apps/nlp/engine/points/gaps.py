"""What students often say that makes no point of the library."""

from collections.abc import Sequence

import numpy as np

from ..records import Statement
from ..summaries.corpus import Corpus
from ..summaries.similarity import Space
from ..summaries.themes import students

# Every sentence is compared with every other.
MOST_SENTENCES = 3000
# How alike the sentences of a group are on average, at least.
ALIKE = 0.33
LEAST_STUDENTS = 3


def gaps(statements: Sequence[Statement]) -> list[list[int]]:
    """Groups of like statements by their positions, the largest group first and its most central statement first."""
    from scipy.cluster.hierarchy import fcluster, linkage  # Slow to import, and few pages need it.
    from scipy.spatial.distance import squareform

    corpus = Corpus.of(statements)
    if len(corpus.sentences) < 2:
        return [own for own in corpus.copies if students(statements, own) >= LEAST_STUDENTS]
    every = np.arange(len(corpus.sentences))
    alike = Space(corpus.sentences).between(every, every)
    praise = np.array([each.praises for each in corpus.sentences])
    alike[praise[:, None] != praise] = -1
    clusters = fcluster(linkage(squareform(1 - alike, checks=False).clip(0), "average"), 1 - ALIKE, "distance")
    groups = []
    for cluster in np.unique(clusters):
        own = np.flatnonzero(clusters == cluster)
        groups.append(corpus.positions(own[np.argsort(-alike[np.ix_(own, own)].mean(axis=1), kind="stable")].tolist()))
    large = (group for group in groups if students(statements, group) >= LEAST_STUDENTS)
    return sorted(large, key=lambda group: -students(statements, group))
