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
# A broader point takes over from narrower ones that are each too small. Beside a listed one, it must add so many.
WORTH_REPEATING = 5
# Nobody reads further down a list.
MOST_OF_A_STANCE = 20
# A sentence shows a point less plainly if it makes others too, says more than its clause, or has another tone.
OTHER_POINT, OTHER_CLAUSES, OTHER_TONE = 0.05, 0.15, 0.3


def listed(
    authors: Sequence[Hashable], matches: Iterable[Iterable[Match]], library: Library
) -> dict[str, dict[int, float]]:
    """The points that enough of these sentences' authors make, each with the chance that its sentences do.

    The largest come first, and overall praise and blame after all that can be acted on. A broader point counts everyone
    who makes it or a narrower one, so that its number does not depend on what else is listed, here or in another year.
    """
    chances: dict[str, dict[int, float]] = defaultdict(dict)
    for position, own in enumerate(matches):
        for point, match in made(own, library).items():
            chances[point][position] = match.chance

    def best(point: str, without: Collection[int] = ()) -> list[float]:
        """Each student's likeliest sentence."""
        found: dict[Hashable, float] = defaultdict(float)
        for position in chances[point].keys() - without:
            found[authors[position]] = max(chances[point][position], found[authors[position]])
        return sorted(found.values())

    least, ranks = max(EVIDENCE, LEAST_SHARE * len(set(authors))), {}
    narrower: dict[str, set[int]] = defaultdict(set)
    for point in sorted(chances, key=lambda point: -len(list(lineage(point, library)))):
        every, added = best(point), best(point, narrower[point])
        if round(sum(added), 4) >= least and (not narrower[point] or len(added) >= WORTH_REPEATING):
            ranks[point] = (library[point].overall, -len(every), -round(sum(every), 4), point)
            for broader in lineage(library[point].broader, library):
                narrower[broader].update(chances[point])
    return {point: chances[point] for point in sorted(ranks, key=ranks.__getitem__)}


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
