"""Digests of what an analysis reads, by which it is known to be out of date. The order of rows makes no difference."""

import json
from collections import Counter
from hashlib import blake2b
from typing import Any, NamedTuple

from django.db.models import QuerySet

from apps.nlp.models import Sentence

BYTES = 16
_encode = json.JSONEncoder(sort_keys=True, default=str).encode


class Tally(NamedTuple):
    sentences: int
    digest: int


def digest(value: object) -> str:
    return blake2b(_encode(value).encode(), digest_size=BYTES).hexdigest()


def tallies(sentences: QuerySet[Sentence], group: str, *fields: Any) -> dict[Any, Tally]:
    """For each value of the field `group`, the number of its sentences and a digest of their `fields`."""
    counts: Counter[Any] = Counter()
    sums: Counter[Any] = Counter()
    for row in sentences.order_by().values_list(group, "answer", *fields).iterator(5000):
        counts[row[0]] += 1
        sums[row[0]] += int(digest(row), 16)
    return {key: Tally(count, sums[key]) for key, count in counts.items()}
