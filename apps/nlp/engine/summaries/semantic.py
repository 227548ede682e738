"""Group sentences by matter: Walktrap on a nearest-neighbour graph of meaning and words."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest

import numpy as np

from .corpus import Corpus, Floats, Positions, spread
from .similarity import Space, unit
from .walktrap import nearest_neighbours, walktrap

# So many sentences are clustered, and the rest join the nearest cluster.
LIMIT = 2500
BLOCK = 1000
NEIGHBOURS = 4
# Weaker links join sentences that have nothing to do with each other.
LINK = 0.06
ALIKE = 0.12
# A larger cluster is split again: modularity alone cannot see small matters in a large graph.
BROAD = 40
BROAD_SHARE = 0.08
DEPTH = 2
# Cosines: between the centres of two clusters on one matter, and between a sentence and a centre that it belongs to.
SAME_MATTER = 0.55
BELONGS = 0.12
BELONGS_AMONG_MANY = 0.33
MANY = 500
# The mean cosine, before centring, between the sentences of two groups that paraphrase each other.
PARAPHRASES = 0.55
ONE_VOICE = 0.45
# Among few sentences, clusters join if their pairs are this alike on average.
FEW, RELATED = 100, 0.08
# The share of a group that must name a noun for the group to be about it.
LEADS = 0.5
# The cosine to its group that a Greek sentence needs if it shares only the group's aspect, and if not even that.
WITH_ASPECT, UNAIDED = 0.08, 0.4


def group(corpus: Corpus, space: Space) -> list[list[int]]:
    """Every point in one group, the most typical first. A point that fits nowhere is a group alone."""
    count = len(space.meaning)
    sample = spread(count, LIMIT)
    similarity = space.between(sample, sample)
    clusters = list(_communities(similarity, max(BROAD, BROAD_SHARE * len(sample))))
    if count > BROAD:
        clusters = _merged(clusters, space.meaning[sample], unit, SAME_MATTER)
    if count <= FEW:
        clusters = _merged(clusters, _factors(space), np.asarray, RELATED)
    groups = _assigned(space, sample, similarity, [cluster for cluster in clusters if len(cluster) > 1])
    if count <= MANY:
        # Where a whole class says one thing, centring leaves only the differences of wording.
        mean = space.plain.mean(axis=0)
        one_voice = count * (mean @ mean) - 1 >= PARAPHRASES * (count - 1)
        groups = _merged(groups, space.plain, np.asarray, ONE_VOICE if one_voice else PARAPHRASES)
    joined = _by_leading_noun(space, [members.tolist() for members in groups])
    return [part for members in joined for part in _tightened(corpus, space, members)]


def _factors(space: Space) -> Floats:
    """Rows whose products are the similarities, so that the product of two means is the mean over their pairs."""
    weights = space.word_weights[space.languages][:, None]
    return np.hstack([space.meaning * np.sqrt(1 - weights), space.words * np.sqrt(weights)])


def _leading(held: Iterable[Iterable[str]]) -> tuple[str, int]:
    """What most of the sentences hold, and how many hold it."""
    counts = Counter(item for items in held for item in items)
    return min(counts.items(), key=lambda pair: (-pair[1], pair[0]), default=("", 0))


def _nouns(space: Space, point: int) -> list[str]:
    return [stem for stem, weight in space.stems[point].items() if weight == 1]


def _by_leading_noun(space: Space, groups: Sequence[list[int]]) -> list[list[int]]:
    """Join groups that are mostly about the same noun, such as "online exams" and "the final exam"."""
    found: dict[object, list[list[int]]] = {}
    for members in sorted(groups, key=len, reverse=True):
        noun, holders = _leading(_nouns(space, point) for point in members)
        found.setdefault(noun if holders >= max(2, LEADS * len(members)) else members[0], []).append(members)
    return [[point for rank in zip_longest(*alike) for point in rank if point is not None] for alike in found.values()]


def _tightened(corpus: Corpus, space: Space, members: list[int]) -> list[list[int]]:
    """Turn out the Greek sentences that only the encoder puts in a group, unless it is very sure."""
    greek = [point for point in members if corpus.points[point].language == "el"]
    if not greek or len(members) == 1:
        return [members]
    noun, named = _leading(_nouns(space, point) for point in greek)
    aspect, shared = _leading(corpus.points[point].aspects for point in members)
    total = space.meaning[members].sum(axis=0)
    fits = np.einsum("ij,ij->i", space.meaning[greek], unit(total - space.meaning[greek]))
    loose = {
        point
        for point, fit in zip(greek, fits.round(4), strict=True)
        if not (named > 1 and noun in space.stems[point])
        and fit < (WITH_ASPECT if shared > 1 and aspect in corpus.points[point].aspects else UNAIDED)
    }
    kept = [point for point in members if point not in loose]
    return [kept] * bool(kept) + [[point] for point in sorted(loose)]


def _assigned(space: Space, sample: Positions, similarity: Floats, clusters: Sequence[Positions]) -> list[Positions]:
    count = len(space.meaning)
    if not clusters:
        return list(np.arange(count)[:, None])
    nearest, fit = _nearest_centres(space, sample, similarity, clusters)
    # The more sentences there are, the closer each comes to some centre by chance.
    least = np.interp(count, (BROAD, MANY), (BELONGS, BELONGS_AMONG_MANY))
    groups: dict[int, list[int]] = {}
    for point in np.argsort(-fit.round(4), kind="stable").tolist():
        groups.setdefault(int(nearest[point]) if fit[point] >= least else -1 - point, []).append(point)
    return [np.array(members) for members in groups.values()]


def _communities(similarity: Floats, broad: float, depth: int = DEPTH) -> Iterator[Positions]:
    count = len(similarity)
    neighbours = max(1, min(count // 3, max(NEIGHBOURS, round(count**0.28))))
    for found in walktrap(nearest_neighbours(similarity, neighbours, LINK)):
        if depth and broad < len(found) < count:
            yield from (found[part] for part in _communities(similarity[np.ix_(found, found)], broad, depth - 1))
        else:
            yield found


def _membership(clusters: Sequence[Positions], count: int) -> Floats:
    matrix = np.zeros((count, len(clusters)), dtype=np.float32)
    for column, cluster in enumerate(clusters):
        matrix[cluster, column] = 1
    return matrix


def _merged(
    clusters: list[Positions], rows: Floats, centre: Callable[[Floats], Floats], least: float
) -> list[Positions]:
    """Join clusters that say one thing in different words, such as "online tests" and "online exams".

    The closest pair goes first, for as long as the product of two centres reaches `least`.
    """
    centres = centre(np.array([rows[cluster].mean(axis=0) for cluster in clusters]))
    products = centres @ centres.T
    np.fill_diagonal(products, 0)
    left = dict(enumerate(clusters))
    while products.max() >= least:
        first, second = sorted(divmod(int(products.argmax()), len(products)))
        left[first] = np.concatenate([left[first], left.pop(second)])
        centres[first], centres[second] = centre(rows[left[first]].mean(axis=0)), 0
        products[first] = products[:, first] = centres @ centres[first]
        products[second] = products[:, second] = products[first, first] = 0
    return list(left.values())


def _nearest_centres(
    space: Space, sample: Positions, similarity: Floats, clusters: Sequence[Positions]
) -> tuple[Positions, Floats]:
    """For every point, the cluster whose centre is nearest and the cosine to it. No point votes for itself."""
    members = _membership(clusters, len(sample))
    sums = similarity @ members
    squares = (sums * members).sum(axis=0)
    own = members * similarity.diagonal()[:, None]
    cosines = (sums - own) / np.sqrt((squares - 2 * members * sums + own).clip(1e-6))

    # Being a little like every member is not enough: a sentence needs one real neighbour among them.
    alike = (similarity >= ALIKE) @ members - members * (similarity.diagonal() >= ALIKE)[:, None]
    cosines[alike == 0] = 0

    count = len(space.meaning)
    nearest, fit = np.zeros(count, dtype=np.intp), np.zeros(count, dtype=np.float32)
    nearest[sample], fit[sample] = cosines.argmax(axis=1), cosines.max(axis=1)
    rest = np.delete(np.arange(count), sample)
    for start in range(0, len(rest), BLOCK):
        block = rest[start : start + BLOCK]
        cosines = space.between(block, sample) @ members / np.sqrt(squares.clip(1e-6))
        nearest[block], fit[block] = cosines.argmax(axis=1), cosines.max(axis=1)
    return nearest, fit
