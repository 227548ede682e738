"""What is known to be about the course, and so may be read by all of a module's tutors. What is in doubt stays out."""

from collections.abc import Sequence
from dataclasses import replace

from apps.nlp.engine.labels.staff import mentions_a_class
from apps.nlp.engine.points.library import Library, lineage, made
from apps.nlp.engine.records import Statement
from apps.nlp.sentences import reduced

from .material import Line

GAP = "…"


def admitted(answer: Sequence[Line], points: Library) -> tuple[Line, ...]:
    """The clauses that make a point, if no part of the answer, read or withheld, speaks of staff or of one class."""
    if any(line.about_staff or (line.statement and _of_staff(line.statement, points)) for line in answer):
        return ()
    return tuple(
        replace(line, statement=_clauses(line.statement, points))
        for line in answer
        if line.used and line.statement and made(line.statement.points, points)
    )


def _of_staff(statement: Statement, points: Library) -> bool:
    own = (each for match in statement.points if match.point in points for each in lineage(match.point, points))
    return mentions_a_class(statement.text) or any(points[point].about_staff for point in own)


def _clauses(statement: Statement, points: Library) -> Statement:
    """With a mark wherever words are left out."""
    whole, matches = statement.text, [match for match in statement.points if made([match], points)]
    text, read, moved = "", 0, {}
    for start, end in sorted({(match.start, match.end) for match in matches}, key=lambda span: (span[0], -span[1])):
        if start > read:
            skipped = whole[read:start]
            text += f" {GAP} " if _has_words(skipped) else skipped
        moved[start] = len(text) - max(read - start, 0)
        text, read = text + whole[max(start, read) : end], max(end, read)
    text += f" {GAP}" if _has_words(whole[read:]) else whole[read:]
    lead = len(text) - len(text.lstrip())
    placed = [replace(m, start=moved[m.start] - lead, end=moved[m.start] - lead + m.end - m.start) for m in matches]
    if text == whole:
        return reduced(statement, text, placed)
    # The tone and the aspects were read from the whole sentence.
    stances = {points[match.point].stance for match in matches}
    tone = "neutral" if len(stances) > 1 else "positive" if stances == {"keep"} else "negative"
    return replace(reduced(statement, text.lstrip(), placed), sentiment=tone, suggestion=False, aspects=())


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def holds(text: str, shown: str) -> bool:
    """Whether all the clauses that were shown are still in a text."""
    return all(clause.strip() in text for clause in shown.split(GAP))
