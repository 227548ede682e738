"""Putting responses together from rows that each hold only a part, on disk so that memory stays flat."""

import hashlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from django.utils.translation import gettext as _

from apps.accounts.errors import Refusal
from apps.surveys.naming import name_key
from apps.surveys.responses.incoming import WHOLE, Part, Place, Response
from apps.surveys.text_keys import code_key, words

# Parts with no respondent are dealt out lane by lane. The order comes from their content, so that it is the same for
# any order of rows, and is hashed, so that it suggests no relation between one question and another.
DEAL = """
    SELECT class, slot, lane, respondent, origin, row, content FROM (
        SELECT *, dense_rank() OVER (PARTITION BY class, queue ORDER BY respondent, mixed(digest, copy)) AS slot
        FROM (
            SELECT *, iif(respondent = '', lane, '') AS queue,
                iif(respondent = '', row_number() OVER (PARTITION BY class, lane, digest), 0) AS copy
            FROM part
        )
    ) ORDER BY class, slot
"""
GATHER = "SELECT class, respondent, lane, respondent, origin, row, content FROM part ORDER BY class, respondent"


class Piece(NamedTuple):
    lane: str
    respondent: str
    table: str
    row: int
    consent: bool | None
    ratings: dict[str, int]
    answers: dict[str, str]
    tutors: list[str]


def class_key(place: Place) -> tuple[str, ...]:
    """Class codes repeat across modules. Without a code, the tutors tell one class from another."""
    tutors = () if place.group else sorted(map(words, place.tutors))
    return (code_key(place.module), words(place.term), code_key(place.group), *tutors)


def assemble(parts: Iterable[Part], *, deal: bool) -> Iterator[Part]:
    """Join each respondent's parts. Parts with no respondent are dealt out, or else passed on as they are."""
    places: dict[tuple[str, ...], tuple[int, Place]] = {}
    key_of = lru_cache(maxsize=10_000)(class_key)
    # An empty name gives a private file that is unlinked as soon as it is made.
    with closing(sqlite3.connect("")) as database:
        database.create_function("mixed", 2, _mixed, deterministic=True)
        database.execute("CREATE TABLE part (class, lane, respondent, digest, origin, row, content)")
        for part in parts:
            if not (deal or part.respondent):
                yield part
                continue
            given, key = part.response, key_of(part.response.place)
            number, place = places.get(key, (len(places), given.place))
            places[key] = number, place if place == given.place else _fuller(place, given.place)
            said = [given.consent, given.ratings, given.answers, given.place.tutors]
            content = json.dumps(said, ensure_ascii=False, sort_keys=True)
            digest = b"" if part.respondent else hashlib.blake2b(content.encode(), digest_size=8).digest()
            record = (number, part.lane, part.respondent, digest, part.table, part.row, content)
            database.execute("INSERT INTO part VALUES (?, ?, ?, ?, ?, ?, ?)", record)
        numbered = dict(places.values())
        for (number, _slot), rows in groupby(database.execute(DEAL if deal else GATHER), key=lambda row: row[:2]):
            place, pieces = numbered[number], [Piece(*row[2:6], *json.loads(row[6])) for row in rows]
            yield from _by_tutors(place, pieces) if pieces[0].respondent else [_joined(place, pieces)]


def _mixed(digest: bytes, copy: int | None) -> bytes:
    return hashlib.blake2b(digest + str(copy).encode(), digest_size=8).digest()


def _fuller(place: Place, other: Place) -> Place:
    merged = Place(*(mine or theirs for mine, theirs in zip(place, other, strict=True)))  # type: ignore[arg-type]
    return merged._replace(tutors=tuple(dict.fromkeys(place.tutors + other.tutors)))


def _by_tutors(place: Place, pieces: list[Piece]) -> Iterator[Part]:
    """A student who rated two tutors of a class gave a response about each, and one more if some rows name neither."""
    forms: dict[frozenset[str], list[Piece]] = defaultdict(list)
    for piece in pieces:
        forms[frozenset(map(name_key, piece.tutors))].append(piece)
    unnamed = forms.pop(frozenset()) if len(forms) == 2 and frozenset() in forms else []
    for form in forms.values():
        yield _joined(place._replace(tutors=tuple(form[0].tutors)), [*form, *unnamed])


def _joined(place: Place, pieces: list[Piece]) -> Part:
    lanes = [piece.lane for piece in pieces]
    response = Response(place, None, {}, {}, linked=all(piece.respondent for piece in pieces) or lanes == [WHOLE])
    for piece in pieces:
        if piece.ratings.keys() & response.ratings.keys() or piece.answers.keys() & response.answers.keys():
            message = _(
                "%(name)s, row %(row)d: one respondent answers the same question twice in one class. "
                "Remove the repeated row, or ignore the respondent column if it does not name respondents."
            )
            raise Refusal(message % {"name": piece.table, "row": piece.row})
        response.ratings |= piece.ratings
        response.answers |= piece.answers
    consents = [piece.consent for piece in pieces]
    stated = [consent for consent in consents if consent is not None]
    # One student's yes must not cover a part that may be another student's.
    response.consent = all(stated if response.linked else consents) if stated else None
    return Part(pieces[0].table, pieces[0].row, min(lanes), "", response)
