"""Rows waiting to be stored, on disk so that memory stays flat, under random keys that become their order."""

import hashlib
import json
import sqlite3
import uuid
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple
from uuid import UUID

from .cleaning import value_key


class Staged(NamedTuple):
    """`ratings` and `answers` are keyed by `rating_key`."""

    pk: UUID
    place: int
    lane: str
    consent: bool
    fingerprint: str
    ratings: dict[str, int]
    answers: dict[str, str]


def fingerprint(ratings: dict[str, int], answers: dict[str, str]) -> str:
    """The same for a response after a spreadsheet has changed its blanks, line ends or case."""
    texts = sorted((key, value_key(text)) for key, text in answers.items())
    return hashlib.blake2b(json.dumps([sorted(ratings.items()), texts]).encode(), digest_size=16).hexdigest()


class Stage:
    def __init__(self) -> None:
        # An empty name gives a private file that is unlinked as soon as it is made, so not even a crash leaves it.
        self.database = sqlite3.connect("")
        self.database.execute("CREATE TABLE row (pk, place, lane, consent, fingerprint, content)")
        self.database.execute("CREATE INDEX by_place ON row (place)")

    def close(self) -> None:
        self.database.close()

    def add(self, place: int, lane: str, consent: bool, ratings: dict[str, int], answers: dict[str, str]) -> None:
        row = (uuid.uuid4().bytes, place, lane, consent, fingerprint(ratings, answers), json.dumps([ratings, answers]))
        self.database.execute("INSERT INTO row VALUES (?, ?, ?, ?, ?, ?)", row)

    def listed(self, places: Collection[int]) -> Iterator[tuple[int, str, bool, str]]:
        """The handle, lane, consent and fingerprint of these places' rows."""
        for place in places:
            yield from self.database.execute(
                "SELECT rowid, lane, consent, fingerprint FROM row WHERE place = ?", [place]
            )

    def ratings(self, places: Collection[int]) -> Iterator[dict[str, int]]:
        for place in places:
            for (content,) in self.database.execute("SELECT content FROM row WHERE place = ?", [place]):
                yield json.loads(content)[0]

    def drop(self, handles: Iterable[int]) -> None:
        self.database.executemany("DELETE FROM row WHERE rowid = ?", ([handle] for handle in handles))

    def shuffled(self) -> Iterator[Staged]:
        for pk, place, lane, consent, digest, content in self.database.execute("SELECT * FROM row ORDER BY pk"):
            yield Staged(UUID(bytes=pk), place, lane, bool(consent), digest, *json.loads(content))
