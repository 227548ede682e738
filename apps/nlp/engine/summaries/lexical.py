"""The published method: Jaccard similarity, TextRank, Walktrap, and each cluster's best sentences."""

from collections.abc import Sequence

import numpy as np

from .corpus import Corpus, spread
from .similarity import jaccard, word_sets
from .textrank import textrank
from .walktrap import walktrap

# Walktrap is cubic on a full graph. Up to this many sentences, the method is exactly the published one.
LIMIT = 2000
BLOCK = 1000


def select(clusters: Sequence[Sequence[int]], scores: Sequence[float], per_cluster: int) -> list[int]:
    """Order the clusters by their best sentence, and take from each its best that score at least the median."""
    median = np.median(scores)

    def rank(sentence: int) -> tuple[float, int]:
        return -scores[sentence], sentence

    ranked = sorted((sorted(cluster, key=rank) for cluster in clusters), key=lambda cluster: rank(cluster[0]))
    return [sentence for cluster in ranked for sentence in cluster[:per_cluster] if scores[sentence] >= median]


def group_and_quote(corpus: Corpus, per_cluster: int) -> tuple[list[list[int]], list[int]]:
    """Clusters of sentences, the best first in each, and the sentences that the method selects."""
    lemmas = word_sets(sentence.terms for sentence in corpus.sentences)
    # A repeated sentence is a node each time: repetition is what TextRank rewards.
    nodes = np.repeat(np.arange(len(corpus.sentences)), [len(copies) for copies in corpus.copies])
    nodes = nodes[spread(len(nodes), LIMIT)]
    sample = lemmas[nodes]
    similarity = jaccard(sample, sample)
    np.fill_diagonal(similarity, 0)
    scores = textrank(similarity).tolist()

    first = np.diff(nodes, prepend=-1) > 0
    clusters = [kept for found in walktrap(similarity) if (kept := found[first[found]].tolist())]
    quotes = nodes[select(clusters, scores, per_cluster)].tolist()

    groups = [nodes[sorted(cluster, key=lambda node: -scores[node])].tolist() for cluster in clusters]
    group_of = {sentence: group for group in groups for sentence in group}
    rest = [sentence for sentence in range(len(corpus.sentences)) if sentence not in group_of]
    for start in range(0, len(rest), BLOCK):
        block = rest[start : start + BLOCK]
        for sentence, row in zip(block, jaccard(lemmas[block], sample), strict=True):
            if row.any():
                group_of[int(nodes[row.argmax()])].append(sentence)
    return groups, quotes
