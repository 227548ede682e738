"""Draws batches from the lessons that `training/lessons.py` wrote, with their sentences packed into rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

ROW = 128
# The lessons number their pieces afresh, and these come first.
START, END, UNKNOWN = 0, 1, 2
OWN_PURPOSE = 0.7
CONTEXT_DROPOUT, PIECE_DROPOUT = 0.3, 0.03

Array = NDArray[Any]


@dataclass(frozen=True)
class Batch:
    """`pieces`, `places` and `owners` are rows by pieces. A span is a run of the rows' pieces, laid end to end.

    `previous` is the sentence before each in its answer, or -1. `clause_slots` has each clause's sentence and its
    number there, and `made` which points each sentence may make in which clause.
    """

    pieces: Tensor
    places: Tensor
    owners: Tensor
    sentences: Tensor
    previous: Tensor
    purposes: Tensor
    weights: Tensor
    allowed: Tensor
    read: Tensor
    clauses: Tensor
    clause_slots: Tensor
    made: Tensor
    words: Tensor
    word_owners: Tensor
    signs: Tensor
    names: Tensor
    tags: Tensor


def _ragged(counts: Array, starts: Array, chosen: Array) -> tuple[Array, Array, Array]:
    """For every item of the chosen sentences: its row in the flat array, its sentence, and its place in that."""
    owners = np.repeat(np.arange(len(chosen)), counts[chosen])
    within = np.arange(len(owners)) - (np.cumsum(counts[chosen]) - counts[chosen])[owners]
    return starts[chosen][owners] + within, owners, within


def _packed(sizes: Array) -> tuple[Array, int]:
    """Where each sentence starts, and how many rows they take. The longest go first, into the first row with room."""
    used = np.zeros(len(sizes), np.int64)
    origins = np.zeros(len(sizes), np.int64)
    for sentence in np.argsort(-sizes, kind="stable"):
        row = np.argmax(used + sizes[sentence] <= ROW)
        origins[sentence] = row * ROW + used[row]
        used[row] += sizes[sentence]
    return origins, int(np.count_nonzero(used))


class Lessons:
    def __init__(self, path: Path, device: str) -> None:
        with np.load(path) as stored:
            self.arrays = dict(stored)
        self._device = device
        kinds = ("pieces", "clauses", "words", "made")
        self._counts = {kind: self.arrays[f"{kind}_counts"].astype(np.int64) for kind in kinds}
        self._starts = {kind: np.cumsum(counts) - counts for kind, counts in self._counts.items()}

    def passages(self, group: int) -> list[Array]:
        """The group's sentences, with those that follow one another kept together."""
        members = np.flatnonzero(self.arrays["groups"] == group)
        return np.split(members, np.flatnonzero(~self.arrays["follows"][members])[1:])

    def draw(self, chance: np.random.Generator) -> Iterator[Batch]:
        """Without end. Each batch has every group's share of sentences."""

        def stream(group: int, share: int) -> Iterator[list[Array]]:
            passages, taken, owed = self.passages(group), [], share
            while True:
                for number in chance.permutation(len(passages)):
                    taken.append(passages[number])
                    owed -= len(passages[number])
                    while owed <= 0:
                        yield taken
                        taken, owed = [], owed + share

        streams = [stream(group, int(share)) for group, share in enumerate(self.arrays["shares"]) if share]
        for parts in zip(*streams, strict=True):
            yield self.batch(np.concatenate([passage for part in parts for passage in part]), chance)

    def batch(self, chosen: Array, chance: np.random.Generator | None = None) -> Batch:
        """With `chance`, some pieces and some context are hidden, and questions are swapped for others that fit."""
        arrays = self.arrays
        items = {kind: _ragged(counts, self._starts[kind], chosen) for kind, counts in self._counts.items()}
        sizes = self._counts["pieces"][chosen]
        origins, rows = _packed(sizes)
        at, owner, within = items["pieces"]
        own, follows, purposes = arrays["pieces"][at], arrays["follows"][chosen], arrays["purposes"][chosen]
        if chance:
            hidden = (chance.random(len(own)) < PIECE_DROPOUT) & (own > UNKNOWN) & (sizes[owner] > 12)
            own = np.where(hidden, UNKNOWN, own)
            follows = follows & (chance.random(len(chosen)) > CONTEXT_DROPOUT)
            fitting = arrays["fitting_purposes"][chosen]
            others = (fitting * chance.random(fitting.shape)).argmax(axis=1)
            purposes = np.where(chance.random(len(chosen)) < OWN_PURPOSE, purposes, others)
        pieces, places, owners = np.zeros((3, rows * ROW), np.int64)
        pieces[origins[owner] + within], places[origins[owner] + within] = own, within
        owners[origins[owner] + within] = owner + 1
        clauses, clause_owners, clause_places = items["clauses"]
        words, word_owners, _ = items["words"]
        made = np.zeros((len(chosen), arrays["made"].shape[1], len(arrays["points"])), bool)
        at, owner, _ = items["made"]
        made[owner, :, arrays["made_points"][at]] = arrays["made"][at]
        fields = {
            "pieces": pieces.reshape(rows, ROW),
            "places": places.reshape(rows, ROW),
            "owners": owners.reshape(rows, ROW),
            "sentences": np.column_stack([origins, origins + sizes]),
            "previous": np.where(follows, np.arange(len(chosen)) - 1, -1),
            "purposes": purposes.astype(np.int64),
            "weights": arrays["weights"][chosen],
            "allowed": arrays["allowed"][chosen],
            "read": arrays["read"][chosen],
            "clauses": arrays["clauses"][clauses] + origins[clause_owners, None],
            "clause_slots": np.column_stack([clause_owners, clause_places]),
            "made": made,
            "words": arrays["words"][words] + origins[word_owners, None],
            "word_owners": word_owners,
            "signs": np.unpackbits(arrays["signs"][words], axis=1, count=int(arrays["sign_count"])).astype(np.float32),
            "names": arrays["names"][words].astype(np.int64),
            "tags": arrays["tags"][words].astype(np.int64),
        }
        return Batch(**{name: torch.from_numpy(array).to(self._device) for name, array in fields.items()})
