"""Communities of a weighted graph, found by short random walks."""

import igraph
import numpy as np

from .corpus import Positions

STEPS = 4


def walktrap(weights: np.ndarray) -> list[Positions]:
    """Cut the graph of a symmetric matrix at its best modularity. A sentence with no edge is a community alone."""
    rows, columns = np.nonzero(np.triu(weights, 1))
    if not len(rows):
        return list(np.arange(len(weights))[:, None])
    # Given a NumPy array instead of a list, igraph takes a slower path.
    graph = igraph.Graph(len(weights), list(zip(rows.tolist(), columns.tolist(), strict=True)))
    tree = graph.community_walktrap(weights[rows, columns].tolist(), steps=STEPS)
    return [np.array(community) for community in tree.as_clustering()]


def nearest_neighbours(similarity: np.ndarray, neighbours: int, floor: float) -> np.ndarray:
    """Keep each sentence's strongest links, those that reach `floor`. A link that both ends choose counts double."""
    links = np.where(similarity >= floor, similarity, 0)
    np.fill_diagonal(links, 0)
    if len(links) > neighbours:
        weakest = np.partition(links, -neighbours, axis=1)[:, -neighbours]
        links[links < weakest[:, None]] = 0
    return links + links.T
