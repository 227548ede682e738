"""Reads the answers that a result points to as they are now, so that withheld or newly masked text is gone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from apps.nlp.sentences import used

WITNESSES = 5
BATCH = 2000
PLACED = ("start", "end", "masked")
WIDEST_SPACE = 4


def sentences(answers: Sequence[object], *fields: str) -> Iterator[list[list[Any]]]:
    """For each answer, those fields of its cleared sentences that the rule set keeps.

    Each batch is read whole: SQLite cannot record a job's progress while that job holds a query open.
    """
    for first in range(0, len(answers), BATCH):
        batch, found = answers[first : first + BATCH], defaultdict(list)
        rows = used().filter(answer__in=batch).order_by("start")
        for key, *values in rows.values_list("answer", *fields):
            found[str(key)].append(values)
        yield from (found[str(key)] for key in batch)


def texts(answers: Sequence[object]) -> list[str]:
    """Each answer's masked text, which is empty if none of it may be shown."""
    return [_quoted(rows) for rows in sentences(answers, *PLACED)]


def attested(phrases: Iterable[tuple[str, Sequence[str]]], *, as_approved: bool = False) -> set[str]:
    """The phrases that still stand in one of the answers named with them, or in a sentence that awaits no approval."""
    phrases = list(phrases)
    answers = sorted({key for _, keys in phrases for key in keys})
    found = sentences(answers, "terms", "approved_text")
    counted = ([row for row in rows if not as_approved or row[1] is None] for rows in found)
    held: Mapping[str, str] = dict(zip(answers, map(_searchable, counted), strict=True))
    return {text for text, keys in phrases if any(f" {text} " in held[key] for key in keys)}


def quotations(phrase: str, answers: Sequence[str]) -> list[str]:
    """The masked text of those answers that still hold the phrase."""
    holding = (rows for rows in sentences(answers, "terms", *PLACED) if f" {phrase} " in _searchable(rows))
    return [_quoted(rows) for rows in holding]


def _quoted(rows: list[list[Any]]) -> str:
    """Marks where a sentence was left out, so that two are never read as neighbours when they were not."""
    pieces: list[str] = []
    place = 0
    for *_, start, end, masked in rows:
        pieces += ["[…]", masked] if pieces and start - place > WIDEST_SPACE else [masked]
        place = end
    return " ".join(pieces)


def _searchable(rows: list[list[Any]]) -> str:
    return "|".join(f" {' '.join(row[0])} " for row in rows)
