"""Putting responses together from rows that each hold only a part, on disk so that memory stays flat."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby

from django.utils.translation import gettext as _

from apps.accounts.errors import Refusal

from .cleaning import code_key, words
from .records import Place, Response

# Parts with no respondent are dealt out lane by lane. The order comes from their content, so that it is the same for
# any order of rows, and is hashed, so that it suggests no relation between one question and another.
DEAL = """
    SELECT class, slot, respondent != '', origin, content FROM (
        SELECT *, dense_rank() OVER (PARTITION BY class, lane ORDER BY respondent, mixed(digest, copy)) AS slot
        FROM (
            SELECT *, CASE respondent WHEN '' THEN row_number() OVER (PARTITION BY class, lane, digest) END AS copy
            FROM part
        )
    ) ORDER BY class, slot
"""

Part = tuple[str, str, str, Response]


def class_key(place: Place) -> tuple[str, ...]:
    """Class codes repeat across modules. Without a code, the tutors tell one class from another."""
    tutors = () if place.group else sorted(map(words, place.tutors))
    return (code_key(place.module), words(place.term), code_key(place.group), *tutors)


def assemble(parts: Iterable[Part]) -> Iterator[Response]:
    """Each part comes with where it was read, its lane, and its respondent if the file names one."""
    places: dict[tuple[str, ...], tuple[int, Place]] = {}

    def records() -> Iterator[tuple[int, str, str, bytes, str, str]]:
        for origin, lane, respondent, part in parts:
            key = class_key(part.place)
            number, place = places.get(key, (len(places), part.place))
            places[key] = number, place if place == part.place else _fuller(place, part.place)
            content = json.dumps([part.consent, part.ratings, part.answers], ensure_ascii=False, sort_keys=True)
            digest = b"" if respondent else hashlib.blake2b(content.encode(), digest_size=8).digest()
            yield number, "" if respondent else lane, respondent, digest, origin, content

    # An empty name gives a private file that is unlinked as soon as it is made.
    with closing(sqlite3.connect("")) as database:
        database.create_function("mixed", 2, _mixed, deterministic=True)
        database.execute("CREATE TABLE part (class, lane, respondent, digest, origin, content)")
        database.executemany("INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)", records())
        numbered = dict(places.values())
        for (number, _slot), rows in groupby(database.execute(DEAL), key=lambda row: row[:2]):
            yield _joined(numbered[number], [row[2:] for row in rows])


def _mixed(digest: bytes, copy: int | None) -> bytes:
    return hashlib.blake2b(digest + str(copy).encode(), digest_size=8).digest()


def _fuller(place: Place, other: Place) -> Place:
    merged = Place(*(mine or theirs for mine, theirs in zip(place, other, strict=True)))  # type: ignore[arg-type]
    return merged._replace(tutors=tuple(dict.fromkeys(place.tutors + other.tutors)))


def _joined(place: Place, rows: list[tuple[int, str, str]]) -> Response:
    response = Response(place, None, {}, {}, linked=all(named for named, _origin, _content in rows))
    consents = []
    for named, origin, content in rows:
        consent, ratings, answers = json.loads(content)
        if named and (ratings.keys() & response.ratings.keys() or answers.keys() & response.answers.keys()):
            message = _(
                "%(where)s: one respondent answers the same question twice in one class. "
                "Remove the repeated row, or ignore the respondent column if it does not name respondents."
            )
            raise Refusal(message % {"where": origin})
        response.ratings |= ratings
        response.answers |= answers
        consents.append(consent)
    stated = [consent for consent in consents if consent is not None]
    # One student's yes must not cover a part that may be another student's.
    response.consent = all(stated if response.linked else consents) if stated else None
    return response
