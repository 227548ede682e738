"""The quality class of a set of ratings, from its positiveness and strength indices (equations 11, 12 and 17)."""

from collections.abc import Sequence

CLASS_SCORES = {"AA": 3, "A": 2, "B": 1, "C": 0, "DD": -1, "D": -2, "E": -2, "F": -2}


def bands(histogram: Sequence[int]) -> list[float]:
    """Counts on any scale, the worst point first, as the four answers: no, rather no, rather yes and yes.

    The outer quarters of the scale are the firm answers. A middle point counts half to each mild one.
    """
    counts = [0.0] * 4
    last = len(histogram) - 1
    for point, count in enumerate(histogram):
        if 2 * point == last:
            counts[1] += count / 2
            counts[2] += count / 2
        else:
            counts[(4 * point >= last) + (2 * point > last) + (4 * point > 3 * last)] += count
    return counts


def quality_class(counts: Sequence[float]) -> str:
    """Positiveness is cut into quarters, and each quarter in two by whether strength is above one half."""
    no, rather_no, rather_yes, yes = counts
    positiveness = (yes + rather_yes) / sum(counts)
    strength = yes / (yes + rather_yes) if positiveness > 0.5 else rather_no / (no + rather_no)
    quarter = sum(positiveness <= edge for edge in (0.75, 0.5, 0.25))
    return list(CLASS_SCORES)[2 * quarter + (strength <= 0.5)]
