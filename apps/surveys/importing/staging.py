"""Rows waiting to be stored, on disk so that memory stays flat, under random keys that become their order."""

import hashlib
import json
import sqlite3
import uuid
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from .cleaning import value_key

CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"))


class Staged(NamedTuple):
    """`pk` is hexadecimal and `ratings` is JSON. Ratings and answers are keyed by `rating_key`."""

    pk: str
    place: int
    lane: str
    consent: bool
    fingerprint: str
    ratings: str
    answers: dict[str, str]


class Stage:
    def __init__(self) -> None:
        # An empty name gives a private file that is unlinked as soon as it is made, so not even a crash leaves it.
        self.database = sqlite3.connect("")
        self.database.execute("CREATE TABLE row (pk, place, lane, consent, fingerprint, ratings, answers)")
        self.database.execute("CREATE INDEX by_place ON row (place)")

    def close(self) -> None:
        self.database.close()

    def add(self, place: int, lane: str, consent: bool, ratings: dict[str, int], answers: dict[str, str]) -> None:
        # The fingerprint stays the same after a spreadsheet has changed a response's blanks, line ends or case.
        points = CANONICAL.encode(ratings)
        texts = CANONICAL.encode({key: value_key(text) for key, text in answers.items()}) if answers else ""
        fingerprint = hashlib.blake2b((points + texts).encode(), digest_size=16).hexdigest()
        row = (uuid.uuid4().hex, place, lane, consent, fingerprint, points, json.dumps(answers) if answers else "")
        self.database.execute("INSERT INTO row VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def listed(self, places: Collection[int]) -> Iterator[tuple[int, str, bool, str]]:
        """The handle, lane, consent and fingerprint of these places' rows."""
        for place in places:
            yield from self.database.execute(
                "SELECT rowid, lane, consent, fingerprint FROM row WHERE place = ?", [place]
            )

    def ratings(self, places: Collection[int]) -> Iterator[dict[str, int]]:
        for place in places:
            for (content,) in self.database.execute("SELECT ratings FROM row WHERE place = ?", [place]):
                yield json.loads(content)

    def drop(self, handles: Iterable[int]) -> None:
        self.database.executemany("DELETE FROM row WHERE rowid = ?", ([handle] for handle in handles))

    def shuffled(self) -> Iterator[Staged]:
        rows = self.database.execute("SELECT * FROM row ORDER BY pk")
        for pk, place, lane, consent, digest, ratings, answers in rows:
            yield Staged(pk, place, lane, bool(consent), digest, ratings, json.loads(answers) if answers else {})
