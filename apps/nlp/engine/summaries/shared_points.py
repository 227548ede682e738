"""The points that several students make."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import replace

from ..points.library import Library, lineage, made
from ..records import Match, Point, Statement, Theme
from .corpus import hash_order
from .themes import awkwardness, students, tone

# The least sum of a point's chances, each student's best counted once. Two must both be plain, and three less so.
EVIDENCE = 1.8
# Among thousands of sentences, a few match any point by mistake.
LEAST_SHARE = 0.005
# Nobody reads further down a list.
MOST_OF_A_STANCE = 20
# A sentence shows a point less plainly if it makes others too, says more than its clause, or has another tone.
OTHER_POINT, OTHER_CLAUSES, OTHER_TONE = 0.05, 0.15, 0.3


def listed(
    authors: Sequence[Hashable], matches: Iterable[Iterable[Match]], library: Library
) -> dict[str, dict[int, float]]:
    """The points that enough of these sentences' authors make, each with the chance that its sentences do.

    The largest come first, and overall praise and blame after all that can be acted on. A broader point has the
    sentences that make only it, and those whose narrower point too few students make.
    """
    chances: dict[str, dict[int, float]] = defaultdict(dict)
    for position, own in enumerate(matches):
        for point, match in made(own, library).items():
            chances[point][position] = match.chance
    least, ranks = max(EVIDENCE, LEAST_SHARE * len(set(authors))), {}
    for point in sorted(chances, key=lambda point: -len(list(lineage(point, library)))):
        best: dict[Hashable, float] = defaultdict(float)
        for position, chance in chances[point].items():
            best[authors[position]] = max(chance, best[authors[position]])
        if (evidence := round(sum(sorted(best.values())), 4)) >= least:
            ranks[point] = (library[point].overall, -len(best), -evidence, point)
            for broader in chances.keys() & lineage(library[point].broader, library):
                chances[broader] = {at: chance for at, chance in chances[broader].items() if at not in chances[point]}
    return {point: chances[point] for point in sorted(ranks, key=ranks.__getitem__)}


def counted_under(points: Collection[str], shown: Collection[str], library: Library) -> set[str]:
    """Which of the points that a sentence makes count it, where `shown` are the listed ones."""
    return set(points).difference(*(lineage(library[point].broader, library) for point in points if point in shown))


def _theme(statements: Sequence[Statement], point: Point, chances: dict[int, float], language: str) -> Theme:
    def plainest(position: int) -> tuple[object, ...]:
        statement = statements[position]
        cost = awkwardness(statement, language) + OTHER_POINT * len(statement.points)
        cost += OTHER_CLAUSES * (1 - max(match.end - match.start for match in statement.points) / len(statement.text))
        cost += OTHER_TONE * (statement.sentiment != ("positive" if point.stance == "keep" else "negative"))
        return round(cost - 2 * chances[position], 4), hash_order(statement)

    members = tuple(sorted(chances, key=plainest))
    counted = students(statements, members)
    return Theme(point.label(language), members, (), counted, tone(statements, members), point.stance, point.id)


def shared_points(statements: Sequence[Statement], library: Library, language: str) -> list[Theme]:
    found = listed([each.author for each in statements], (each.points for each in statements), library)
    return [_theme(statements, library[point], chances, language) for point, chances in found.items()]


def among(themes: Iterable[Theme], statements: Sequence[Statement], part: range, library: Library) -> list[Theme]:
    """The points of all the statements as they stand within a part of them, by positions within that part."""
    found = []
    for theme in themes:
        if members := [member for member in theme.members if member in part]:
            counted, felt = students(statements, members), tone(statements, members)
            within = tuple(member - part.start for member in members)
            found.append(replace(theme, members=within, students=counted, sentiment=felt))
    return sorted(found, key=lambda theme: (library[theme.point].overall, -theme.students))


def leading(themes: Sequence[Theme], library: Library) -> list[Theme]:
    """Without the smallest of a long list. Overall praise and blame stay."""
    actionable = [theme for theme in themes if not library[theme.point].overall]
    surplus = {
        t.point for side in ("keep", "change") for t in [t for t in actionable if t.stance == side][MOST_OF_A_STANCE:]
    }
    return [theme for theme in themes if theme.point not in surplus]
