"""Digests of what an analysis reads, by which it is known to be out of date. The order of rows makes no difference."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

from apps.accounts.digests import digest
from apps.nlp.models import Sentence


class Tally(NamedTuple):
    sentences: int
    digest: int


def tallies(sentences: QuerySet[Sentence], group: Sequence[str], *fields: Any) -> dict[tuple[Any, ...], Tally]:
    """For each set of values of the fields in `group`, the number of its sentences and a digest of their `fields`."""
    counts: Counter[Any] = Counter()
    sums: Counter[Any] = Counter()
    size = len(group)
    for row in sentences.order_by().values_list(*group, "answer", *fields).iterator(5000):
        counts[key := row[:size]] += 1
        sums[key] += int(digest(row[size].int, row[size + 1 :]), 16)
    return {key: Tally(count, sums[key]) for key, count in counts.items()}
