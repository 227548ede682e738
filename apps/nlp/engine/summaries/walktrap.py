"""Communities of a weighted graph, found by short random walks."""

import igraph
import numpy as np

from ..records import Integers

STEPS = 4


def walktrap(weights: np.ndarray) -> list[Integers]:
    """Cut the graph of a symmetric matrix at its best modularity. A sentence with no edge is a community alone."""
    rows, columns = np.nonzero(np.triu(weights, 1))
    if not len(rows):
        return list(np.arange(len(weights))[:, None])
    # Given a NumPy array instead of a list, igraph takes a slower path.
    graph = igraph.Graph(len(weights), list(zip(rows.tolist(), columns.tolist(), strict=True)))
    tree = graph.community_walktrap(weights[rows, columns].tolist(), steps=STEPS)
    return [np.array(community) for community in tree.as_clustering()]
