"""Which topics are alike: those that audiences share, and those that a later fit has found again.

A topic is given by its leading words, the likeliest first, with their weights.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations, islice

import numpy as np

from ..records import Floats
from ..text import fold

Words = Mapping[str, float]
Place = tuple[int, int]

# Audiences word a matter differently, and a small one's lesser words are chance, so only the first few are compared.
SHARED_WORDS = 10
# The words in common and the cosine that make two topics one: by plain weights, or by those of their own words.
PLAINLY, IN_OWN_WORDS = (3, 0.5), (2, 0.35)
# Half of a topic that was split, or joined to its like, has half of its weight in common with the whole.
SAME_WORDS, SAME_OVERLAP, LEAD = 20, 0.7, 0.1


def shared_topics(audiences: Sequence[Sequence[Words]]) -> list[list[Place]]:
    """Groups of (audience, topic), in which no audience appears twice. A group of one is raised by that audience alone.

    Topics join, the most alike first. One whose match was taken gets a group of its own with it, since an audience
    may have two topics for a matter that is one to another.
    """
    places = [(audience, topic) for audience, topics in enumerate(audiences) for topic in range(len(topics))]
    weights = _table([topic for topics in audiences for topic in topics], SHARED_WORDS)
    plain = _cosines(weights, *PLAINLY)
    for audience in range(len(audiences)):
        own = [row for row, place in enumerate(places) if place[0] == audience]
        # A word that leads many of an audience's topics says little of any one of them.
        weights[own] *= np.sqrt(weights[own] / np.maximum(weights[own].sum(axis=0), 1e-12))
    cosines = np.maximum(plain, _cosines(weights, *IN_OWN_WORDS))
    pairs = sorted(combinations(range(len(places)), 2), key=lambda pair: -cosines[pair])
    alike = [(places[i], places[j]) for i, j in pairs if cosines[i, j] and places[i][0] != places[j][0]]
    groups = {place: [place] for place in places}
    for one, other in alike:
        joined = groups[one] + groups[other]
        if len({audience for audience, _ in joined}) == len(joined):
            groups.update(dict.fromkeys(joined, sorted(joined)))
    found = [group for place, group in groups.items() if group[0] == place]
    matched = [group if len(group) > 1 else next(([*p] for p in alike if group[0] in p), group) for group in found]
    return sorted(matched, key=lambda group: (-len(group), group))


def same_topics(earlier: Sequence[Words], later: Sequence[Words]) -> dict[int, int]:
    """The earlier topic that each later one plainly is. Where there is doubt, there is none."""
    if not earlier or not later:
        return {}
    weights = _table([*earlier, *later], SAME_WORDS)
    overlaps = np.array([np.minimum(row, weights[: len(earlier)]).sum(axis=1) for row in weights[len(earlier) :]])
    found: dict[int, int] = {}
    for new, old in enumerate(overlaps.argmax(axis=1).tolist()):
        best = overlaps[new, old]
        rival = max([*np.delete(overlaps[new], old), *np.delete(overlaps[:, old], new)], default=0)
        if (np.isclose(best, 1) or best >= max(SAME_OVERLAP, rival + LEAD)) and old not in found.values():
            found[new] = old
    return found


def _cosines(weights: Floats, in_common: int, least: float) -> Floats:
    """Zero for the pairs that fall short."""
    held = (weights > 0).astype(int)
    units = weights / np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), 1e-12)
    cosines = units @ units.T
    return np.where((held @ held.T >= in_common) & (cosines >= least), cosines, 0)


def _table(topics: Sequence[Words], count: int) -> Floats:
    """A row of shares for each topic's first words. Lemmas that differ only in their accents are one."""
    leading = [[(fold(word), weight) for word, weight in islice(topic.items(), count)] for topic in topics]
    columns = {word: column for column, word in enumerate(sorted({word for pairs in leading for word, _ in pairs}))}
    table = np.zeros((len(topics), len(columns)))
    for row, pairs in enumerate(leading):
        for word, weight in pairs:
            table[row, columns[word]] += weight
    return table / np.maximum(table.sum(axis=1, keepdims=True), 1e-12)
