"""Bringing a stored document's comments and counts in line with what is left of its sentences.

A document only ever loses: words, sentences, and sentences' points. Whatever was added waits for the next version.
"""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import NamedTuple

from apps.nlp.engine.names.narrowing import narrowed
from apps.nlp.engine.points.aspect_sides import AspectSides
from apps.nlp.engine.points.library import Library
from apps.nlp.engine.summaries.themes import LEAST_STUDENTS
from apps.nlp.engine.text import fold, shared_start

from .format import points_of, synopsis
from .material import Document

SIDES = ("praised", "criticised")


class Now(NamedTuple):
    """A sentence that may still be read. `points` are all that it makes, if the unit has said which those are."""

    text: str
    author: Hashable
    points: Collection[str] | None = None


def redact(document: Document, now: Sequence[Now | None], library: Library) -> bool:
    """`now` has an item for each of the document's sentences. Says whether the document changed."""
    before, sides = document["sentences"], AspectSides(library)
    shown = {key for key, point in library.items() if not point.hidden}
    after = [_left(entry, own, shown, sides) if entry and own else None for entry, own in zip(before, now, strict=True)]
    if after == before:
        return False
    document["sentences"] = after
    _Recount(document, before, [own and own.author for own in now]).run()
    return True


def _left(entry: Document, now: Now, shown: set[str], sides: AspectSides) -> Document | None:
    if not (text := narrowed(entry["text"], now.text)):
        return None
    points = {
        point: _moved(clause, entry["text"], text)
        for point, clause in entry["points"].items()
        if point in shown and (now.points is None or point in now.points)
    }
    if len(points) < len(entry["points"]):
        taken = sides.left(entry["points"], points, entry["aspects"])._asdict()
        entry = entry | {side: [name for name in entry[side] if name in taken[side]] for side in SIDES}
    return entry | {"text": text, "points": points}


def _moved(clause: list[int], old: str, new: str) -> list[int]:
    """A clause's place once words are masked. An end that lay among those words moves out to take them in."""
    if old == new:
        return clause
    (start, end), head = clause, shared_start(old, new)
    tail, growth = len(old) - shared_start(old[head:][::-1], new[head:][::-1]), len(new) - len(old)
    return [start + growth if start >= tail else min(start, head), end if end <= head else max(end, tail) + growth]


def _stems(texts: Iterable[str]) -> set[str]:
    """A label may put a student's word in another case or spelling, so words are compared by their beginnings."""
    return {word[:5] for text in texts for word in re.findall(r"\w+", fold(text))}


class _Recount:
    def __init__(self, document: Document, before: list[Document | None], authors: Sequence[Hashable]) -> None:
        self.document, self.after, self.authors = document, document["sentences"], authors
        self.before = {ref: entry for ref, entry in enumerate(before) if entry}
        self.reworded = {
            ref for ref, entry in self.before.items() if (self.after[ref] or {}).get("text") != entry["text"]
        }

    def students(self, count: int, before: Collection[int], after: Collection[int]) -> int:
        """A document that holds a selection loses a student with each sentence, until it is built again."""
        if len(before) == len(after):
            return count
        known = len({self.authors[ref] for ref in after})
        return known if self.document["every_comment"] else max(known, count - len(before) + len(after))

    def among(self, holds: Callable[[Document], object]) -> tuple[list[int], list[int]]:
        """The used sentences that met a condition, and those that still do."""
        before = [ref for ref, entry in self.before.items() if entry["used"] and holds(entry)]
        return before, [ref for ref in before if self.after[ref] and holds(self.after[ref])]

    def remaining(self, refs: Iterable[int]) -> list[int]:
        return [ref for ref in refs if self.after[ref]]

    def tones(self, counts: dict[str, int], before: Iterable[int]) -> dict[str, int]:
        gone = [self.before[ref]["sentiment"] for ref in before if not self.after[ref]]
        return {tone: count - gone.count(tone) for tone, count in counts.items()}

    def run(self) -> None:
        document, used = self.document, self.among(lambda entry: True)
        covered = self._covered()
        document["keep"], document["change"] = self._themes(document["keep"]), self._themes(document["change"])
        if document["covered"] is not None:
            document["covered"] = self.students(document["covered"], covered, self._covered())
        document["commenters"] = self.students(document["commenters"], *used)
        document["sentiment"] = self.tones(document["sentiment"], used[0])
        aspects = (
            aspect for aspect in map(self._aspect, document["aspects"]) if aspect["mentions"] and aspect["students"]
        )
        document["aspects"] = sorted(aspects, key=lambda aspect: -aspect["students"])
        for place, section in enumerate(document["sections"]):
            self._section(place, section)

    def _covered(self) -> set[int]:
        return {ref for point in points_of(self.document) for ref in point["refs"]}

    def _themes(self, themes: list[Document]) -> list[Document]:
        standing = []
        for theme in themes:
            point = theme["point"]
            refs = [ref for ref in self.remaining(theme["refs"]) if not point or point in self.after[ref]["points"]]
            students = self.students(theme["students"], theme["refs"], refs)
            if refs and students >= LEAST_STUDENTS:
                standing.append(theme | {"refs": refs, "students": students} | ({} if point else self._label(theme)))
        if not any(theme["point"] for theme in standing):
            return standing
        return sorted(standing, key=lambda theme: (not theme["point"], theme["overall"], -theme["students"]))

    def _label(self, theme: Document) -> Document:
        """A label in students' words stays while their sentences hold them. Then the first sentence takes its place."""
        own = [*theme["refs"], *theme["label_refs"]]
        if self.reworded.isdisjoint(own):
            return {}
        sources, first = [ref for ref in theme["label_refs"] if ref not in self.reworded], self.remaining(own)[0]
        gone = _stems(self.before[ref]["text"] for ref in self.reworded.intersection(own))
        if sources and not (_stems([theme["label"]]) & gone) - _stems(
            self.after[r]["text"] for r in self.remaining(own)
        ):
            return {"label_refs": sources}
        return {"label": self.after[first]["text"].rstrip("."), "label_refs": [first]}

    def _aspect(self, aspect: Document) -> Document:
        def taking(side: str) -> tuple[list[int], list[int]]:
            return self.among(lambda entry: aspect["name"] in entry[side])

        before, after = taking("aspects")
        students = self.students(aspect["students"], before, after)
        sides = (side for side in SIDES if aspect[side] is not None)
        return aspect | {
            "mentions": aspect["mentions"] - len(before) + len(after),
            "students": students,
            **{side: min(self.students(aspect[side], *taking(side)), students) for side in sides},
            "sentiment": self.tones(aspect["sentiment"], before),
            "summary": self.remaining(aspect["summary"]),
        }

    def _section(self, place: int, section: Document) -> None:
        counts, (before, after) = section["counts"], self.among(lambda entry: entry["section"] == place)
        counts["used"] -= len(before) - len(after)
        counts["held_back"] += sum(e["section"] == place and not self.after[ref] for ref, e in self.before.items())
        counts["students"] = self.students(counts["students"], before, after)
        section["sentiment"] = self.tones(section["sentiment"], before)
        quoted = self.remaining(quote["ref"] for quote in section["quotes"])
        section["quotes"] = [{"text": self.after[ref]["text"], "ref": ref} for ref in quoted]
        section["comments"] = [refs for comment in section["comments"] if (refs := self.remaining(comment))]
        section["themes"] = self._themes(section["themes"])
        section["summary"] = synopsis(self.document, section, self.document["language"])
        # The model read more than it cited, so its whole text goes if any sentence that it was sent has lost anything.
        read = (section["written"] or {}).get("read", ())
        if any(self.before.get(ref) != self.after[ref] for ref in read):
            section["written"] = {"status": "withdrawn"}
