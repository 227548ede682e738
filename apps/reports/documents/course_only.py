"""What is known to be about the course, and so may be read by all of a module's tutors. What is in doubt stays out."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from apps.nlp.engine.labels.staff import mentions_a_class
from apps.nlp.engine.points.library import Library, lineage, shipped_library
from apps.nlp.engine.records import Match, Span, Statement
from apps.nlp.engine.text import has_words
from apps.nlp.sentences import reduced

from .material import Line

GAP = "…"
# The shipped aspects and points whose matter is the same for every class, whoever teaches it.
COMMON = ("Exams", "Platform", "Administration", "textbook_poor", "textbook_unused", "materials_cost")

# Those who teach a class.
Team = frozenset[str]


def doubtful(answers: Iterable[tuple[Team, Sequence[Line]]], teams: Collection[Team], points: Library) -> set[str]:
    """The complaints and overall verdicts that only one tutor's students made, which may be that tutor's doing.

    `answers` are admitted ones, and `teams` those of all the offering's classes. A tutor of every class is no such one.
    """
    making: dict[str, list[Team]] = defaultdict(list)
    for team, lines in answers:
        for match in (match for line in lines if line.statement for match in line.statement.points):
            for point in lineage(match.point, points):
                making[point].append(team)
    everywhere = frozenset.intersection(*teams) if teams else Team()
    return {
        point
        for point, own in making.items()
        if frozenset.intersection(*own) - everywhere
        and (points[point].stance == "change" or points[point].overall)
        and not _common(point)
    }


def _common(point: str) -> bool:
    return point in shipped_library() and (point in COMMON or shipped_library()[point].aspect in COMMON)


def admitted(answer: Sequence[Line], points: Library, doubted: Collection[str] = ()) -> tuple[Line, ...]:
    """The clauses that make a point, if all of the answer is cleared and none of it speaks of staff or of one class."""
    if any(line.about_staff or not line.statement or _of_staff(line.statement, points) for line in answer):
        return ()
    return tuple(
        replace(line, statement=_clauses(line.statement, matches, points))
        for line in answer
        if line.used and line.statement and (matches := _shown(line.statement.points, points, doubted))
    )


def _of_staff(statement: Statement, points: Library) -> bool:
    own = (each for match in statement.points if match.point in points for each in lineage(match.point, points))
    return mentions_a_class(statement.text) or any(points[point].about_staff for point in own)


def _shown(matches: Sequence[Match], points: Library, doubted: Collection[str]) -> list[Match]:
    """A clause that makes a doubted point stays out, unless it makes that only by way of a common one."""
    known = [match for match in matches if match.point in points and not points[match.point].hidden]
    implied = {each for match in known if _common(match.point) for each in lineage(match.point, points)}
    barred = [match for match in known if match.point in doubted and match.point not in implied]
    return [one for one in known if not any(one.start < other.end and other.start < one.end for other in barred)]


def _stretches(text: str, matches: Iterable[Match]) -> list[Span]:
    """The matches' clauses, joined to each other and to the sentence's ends wherever no word lies between."""
    found: list[Span] = []
    for start, end in sorted((match.start, match.end) for match in matches):
        if not has_words(text[found[-1][1] if found else 0 : start]):
            start, before = found.pop() if found else (0, 0)
            end = max(end, before)
        found.append((start, end if has_words(text[end:]) else len(text)))
    return found


def _clauses(statement: Statement, matches: Sequence[Match], points: Library) -> Statement:
    """With a mark wherever words are left out."""
    whole, text = statement.text, ""
    shifts: dict[Match, int] = {}
    for start, end in (stretches := _stretches(whole, matches)):
        text += f"{GAP} " if start and not text else f" {GAP} " if start else ""
        shifts |= {match: len(text) - start for match in matches if start <= match.start < end}
        text += whole[start:end]
    text += f" {GAP}" if stretches[-1][1] < len(whole) else ""
    placed = [replace(match, start=match.start + shifts[match], end=match.end + shifts[match]) for match in matches]
    if text == whole:
        return reduced(statement, text, placed)
    # The tone and the aspects were read from the whole sentence.
    stances = {points[match.point].stance for match in matches}
    tone = "neutral" if len(stances) > 1 else "positive" if stances == {"keep"} else "negative"
    return replace(reduced(statement, text, placed), sentiment=tone, suggestion=False, aspects=())


def holds(text: str, shown: str) -> bool:
    """Whether all the clauses that were shown are still in a text."""
    return all(clause.strip() in text for clause in shown.split(GAP))
