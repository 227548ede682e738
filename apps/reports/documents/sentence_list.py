"""A document's own list of sentences, which the rest of it refers to by position."""

from collections.abc import Iterable, Mapping, Sequence

from apps.nlp.engine.points.aspect_sides import AspectSides, Sides
from apps.nlp.engine.points.library import Library, made

from .material import Document, Line


class Sentences:
    """`sections` gives the place of the section in which each line stands."""

    def __init__(self, sections: Mapping[Line, int], points: Library) -> None:
        self.refs: dict[Line, int] = {}
        self._sections, self._points, self._sides = sections, points, AspectSides(points)

    def ref(self, line: Line) -> int:
        return self.refs.setdefault(line, len(self.refs))

    def of(self, lines: Sequence[Line], positions: Iterable[int]) -> list[int]:
        return [self.ref(lines[position]) for position in positions]

    def clauses(self, line: Line) -> dict[str, list[int]]:
        """Where a line makes each of its points."""
        matches = line.statement.points if line.statement and line.used else ()
        return {point: [match.start, match.end] for point, match in made(matches, self._points).items()}

    def sides(self, line: Line) -> Sides:
        return self._sides.of(self.clauses(line), line.statement.aspects if line.statement else ())

    def entries(self) -> list[Document]:
        return [
            {
                "text": statement.text,
                "language": statement.language,
                "sentiment": statement.sentiment,
                "suggestion": statement.suggestion,
                "section": self._sections[line],
                "points": self.clauses(line),
                **dict(zip(("aspects", "praised", "criticised"), self.sides(line), strict=True)),
                "used": line.used,
            }
            for line in self.refs
            if (statement := line.statement)
        ]
