"""PageRank over weighted sentence similarities, as both TextRank and LexRank use it."""

import numpy as np

DAMPING = 0.85


def textrank(similarity: np.ndarray) -> np.ndarray:
    """Solve score(i) = (1 - d) / N + d * sum(w(j, i) * score(j) / W(j)), for a matrix with a zero diagonal.

    Scores are rounded, so that sentences in the same position in the graph tie exactly.
    """
    count = len(similarity)
    outgoing = similarity.sum(axis=0, dtype=np.float64)
    steps = similarity / np.where(outgoing > 0, outgoing, 1)
    return np.linalg.solve(np.eye(count) - DAMPING * steps, np.full(count, (1 - DAMPING) / count)).round(12)
