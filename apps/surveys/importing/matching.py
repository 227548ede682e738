"""Pairing a file's rows with the stored rows that have the same content."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from .coincidence import chance
from .staging import Listed, Stage, fingerprint
from .targets import Correction, Stored, Target

Pair = tuple[Listed, Stored]


class Match(NamedTuple):
    """`new` and `missing` are what is left of either side. `chance` is that the pairs are a coincidence."""

    pairs: list[Pair]
    new: list[Listed]
    missing: list[Stored]
    chance: float


@dataclass(frozen=True)
class Matcher:
    """`misread` is as in `SavedMapping`. `own` rows are those that the file answers for, and so may change."""

    stage: Stage
    misread: Mapping[str, Mapping[str, int]]

    def match(self, target: Target, incoming: list[Listed], stored: list[Stored], *, own: bool) -> Match:
        pairs: list[Pair] = []
        new, missing = incoming, sorted(stored, key=lambda row: row.sealed)

        def pair(of_new: Callable[[Listed], Hashable], of_stored: Callable[[Stored], Hashable]) -> None:
            nonlocal new, missing
            waiting, left = defaultdict(list), []
            for one in missing if new else ():
                waiting[of_stored(one)].append(one)
            for row in new if missing else ():
                if alike := waiting.get(of_new(row)):
                    pairs.append((row, alike.pop()))
                else:
                    left.append(row)
            if new and missing:
                new, missing = left, [one for rows in waiting.values() for one in rows]

        def tutors(row: Listed) -> str:
            return target.places[row.place]

        pair(lambda row: (row.fingerprint, tutors(row), False), lambda row: (row.fingerprint, row.tutors, row.misread))
        # A row that names no tutor may be any tutor's.
        pair(lambda row: (row.fingerprint, "", False), lambda row: (row.fingerprint, row.tutors, row.misread))
        pair(
            lambda row: (row.fingerprint, False, own or not tutors(row)),
            lambda row: (row.fingerprint, row.misread, True),
        )
        if any(row.misread for row in missing):
            pair(lambda row: (self._as_misread(row), True), lambda row: (row.fingerprint, row.misread))
        sides = (Counter(row.fingerprint for row in stored), Counter(row.fingerprint for row in incoming))
        return Match(pairs, new, missing, chance((row for row, _stored in pairs), *sides))

    def _as_misread(self, row: Listed) -> str:
        ratings, answers = self.stage.content(row)
        for key, point in ratings.items():
            ratings[key] = self.misread.get(key.partition("@")[0], {}).get(str(point), point)
        return fingerprint(ratings, answers)

    def note_changes(self, target: Target, match: Match, *, own: bool) -> None:
        """What the file says differently of rows that stay."""
        said = Counter((row.fingerprint, bool(row.consent)) for row, _stored in match.pairs)
        for row, stored in match.pairs:
            if said[row.fingerprint, stored.consent]:
                said[row.fingerprint, stored.consent] -= 1
            elif own and not stored.sealed:
                target.flipped.append(stored.pk)
            if stored.misread:
                target.corrected[stored.pk] = Correction(self.stage.content(row)[0], row.fingerprint)
            if (tutors := target.places[row.place]) and tutors != stored.tutors:
                if stored.sealed:
                    target.sealed_together |= len(set(target.places.values()) - {""}) > 1
                else:
                    target.retold[stored.pk] = tutors
