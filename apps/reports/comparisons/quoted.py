"""The sentences behind a comparison's counts."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import get_language

from apps.nlp.engine.points.library import made
from apps.nlp.engine.text import digest, fold
from apps.nlp.models import Sentence
from apps.nlp.sentences import APPROVED_TEXT

from .comments import CELL, POINT, Row, Said

# So many of a point's likeliest sentences are read, to find one that reads well alone.
CANDIDATES = 12
READS_WELL = range(30, 200)


@dataclass(frozen=True, slots=True)
class Quoted:
    """A masked sentence, with nothing that leads to its response or its class. `clauses` is what to mark in it."""

    text: str
    language: str
    sentiment: str
    suggestion: bool
    aspects: list[str]
    module: str
    clauses: list[tuple[int, int]]


def _quoted(
    said: Said, sentences: QuerySet[Sentence], rows: Mapping[int, Row], points: Collection[str]
) -> Iterator[tuple[int, Quoted]]:
    """Those of the sentences that are among `rows`, marked where they make one of these points."""
    fields = (APPROVED_TEXT, "language", "sentiment", "suggestion", f"{CELL}__offering__module__code", "approved_text")
    for pk, text, language, tone, suggestion, module, narrowed in sentences.values_list("pk", *fields).iterator(5000):
        if row := rows.get(pk.int):
            own = made(row.matches, said.comments.library)
            clauses = [] if narrowed else [(match.start, match.end) for point, match in own.items() if point in points]
            aspects = said.comments.sides.of(own, row.aspects).mentioned
            yield pk.int, Quoted(text, language, tone, suggestion, aspects, module, clauses)


def search(said: Said, cells: Collection[UUID], tone: str, subject: str, words: str) -> list[Quoted]:
    """In the order of their text's hash, which tells nothing of who wrote them or when."""

    def takes(row: Row) -> bool:
        if subject:
            return (tone, subject) in said.taken(row)
        return tone == "mentioned" or not marking.isdisjoint(made(row.matches, said.comments.library))

    marking, wanted = set(points_behind(said, tone, subject)), fold(words).split()
    rows = {row.key: row for cell in cells for row in said.comments.rows.get(cell, ()) if takes(row)}
    found = (quoted for _key, quoted in _quoted(said, said.comments.sentences, rows, marking))
    having = (quoted for quoted in found if all(word in fold(quoted.text) for word in wanted))
    return sorted(having, key=lambda quoted: (digest(quoted.text), quoted.module))


def points_behind(said: Said, tone: str, subject: str) -> list[str]:
    """The point itself, or those that take this tone on the aspect, or on any."""
    if tone == POINT:
        return [subject]
    stances = {"criticised": ("change",), "praised": ("keep",)}.get(tone, ("keep", "change"))
    points = said.comments.library.values()
    return [point.id for point in points if point.stance in stances and subject in ("", point.aspect)]


class Examples:
    """Plain sentences for the points of one page, which gets none twice."""

    def __init__(self, said: Said) -> None:
        self._said, self._given = said, set[str]()
        rows = {row.key: row for own in said.points.values() for row in own[:CANDIDATES]}
        sentences = said.comments.sentences.filter(pk__in=[UUID(int=key) for key in rows])
        self._quoted = dict(_quoted(said, sentences, rows, ()))

    def of(self, point: str, count: int = 1) -> list[Quoted]:
        def reads_badly(row: Row) -> tuple[bool, bool]:
            quoted = self._quoted[row.key]
            return len(quoted.text) not in READS_WELL, quoted.language != get_language()[:2]

        found: list[Quoted] = []
        rows = (row for row in self._said.points.get(point, [])[:CANDIDATES] if row.key in self._quoted)
        for row in sorted(rows, key=reads_badly):
            if len(found) < count and (quoted := self._quoted[row.key]).text not in self._given:
                self._given.add(quoted.text)
                found.append(quoted)
        return found
