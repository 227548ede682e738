"""Whether rows that a file shares with stored ones are the same students', or may only be alike.

Nothing stored identifies a student, so the content is all there is to go by. The figures are deliberately rough and
high: where they leave a doubt, the importer is asked.
"""

from collections import Counter
from collections.abc import Iterable
from math import prod

from .staging import Listed

# Below this chance, rows in common are no coincidence.
SURE = 0.01
# Two students hardly ever write the same comment of so many words.
UNIQUE_WORDS = 6
# The chance that two students write the same comment, by its least number of words.
SAME_COMMENT = ((UNIQUE_WORDS, 0.001), (3, 0.05), (1, 0.5))
# However many ratings two rows share, it takes three such rows to be sure.
SAME_RATINGS = 0.2


def chance(shared: Iterable[Listed], stored: Counter[str], incoming: Counter[str]) -> float:
    """That other students gave all these rows too. `stored` and `incoming` count the two sides' fingerprints."""
    rivals = max(stored.total(), incoming.total())

    def of(row: Listed) -> float:
        comment = next((chance for words, chance in SAME_COMMENT if row.words >= words), 1)
        # Many give one mark nearly throughout, and few stray far from the class: a rating only halves the field.
        common = row.uniform or max(stored[row.fingerprint], incoming[row.fingerprint]) > 1
        return comment * (1 if common else min(1, max(SAME_RATINGS, rivals / 2**row.ratings)))

    return prod(map(of, {row.fingerprint: row for row in shared}.values()))
