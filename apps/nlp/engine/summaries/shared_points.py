"""The points that several students make."""

from collections import defaultdict
from collections.abc import Sequence

from ..points.library import Library, lineage
from ..records import Point, Statement, Theme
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


def _chances(statements: Sequence[Statement], library: Library) -> dict[str, dict[int, float]]:
    """For each point, the chance that each statement makes it, or a narrower one."""
    found: dict[str, dict[int, float]] = defaultdict(dict)
    for position, statement in enumerate(statements):
        for match in statement.points:
            for point in lineage(match.point, library) if match.point in library else ():
                found[point][position] = max(match.chance, found[point].get(position, 0))
    return found


def _stands(statements: Sequence[Statement], chances: dict[int, float], least: float) -> bool:
    best: dict[int, float] = defaultdict(float)
    for position, chance in chances.items():
        best[statements[position].author] = max(chance, best[statements[position].author])
    return round(sum(sorted(best.values())), 4) >= least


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
    """The largest first, and overall praise and blame after all that can be acted on.

    A broader point has the sentences that make only it, and those whose narrower point too few students make.
    """
    chances = _chances(statements, library)
    least = max(EVIDENCE, LEAST_SHARE * students(statements, range(len(statements))))
    themes = []
    for point in sorted(chances, key=lambda point: -len(list(lineage(point, library)))):
        if _stands(statements, own := chances[point], least):
            themes.append(_theme(statements, library[point], own, language))
            for broader in lineage(library[point].broader, library):
                chances[broader] = {at: chance for at, chance in chances[broader].items() if at not in own}
    themes.sort(key=lambda theme: (-theme.students, -round(sum(sorted(chances[theme.point].values())), 4), theme.point))
    actionable = [theme for theme in themes if not library[theme.point].overall]
    surplus = {
        t.point for side in ("keep", "change") for t in [t for t in actionable if t.stance == side][MOST_OF_A_STANCE:]
    }
    return [t for t in actionable if t.point not in surplus] + [t for t in themes if library[t.point].overall]
