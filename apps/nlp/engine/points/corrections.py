"""Learning points from an institution's corrections, and judging the result on those held out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..labels.heads import Heads
from ..labels.refit import Refit, Score, held_out, shortfall
from ..records import Point
from ..text import digest, fold
from . import own_points
from .clause_rows import InContext, column
from .fitting import fitted, ordinary
from .library import library, lineage
from .matcher import LIKELY, Matcher

# Narrow, so that a few corrections teach their own kind of sentence and change little else.
_SPREAD = {"described": 0.15, "matter": 3.0, "bias": 0.1}


@dataclass(frozen=True, slots=True)
class Corrected:
    """A masked sentence, with all the points that a person says it makes. Sentences of one student share `author`."""

    sentence: InContext
    text: str
    points: Collection[str]
    author: str = ""

    @property
    def key(self) -> str:
        return digest(fold(self.text))


def refit(heads: Heads, own: Sequence[Point], corrections: Sequence[Corrected]) -> Refit:
    """Refit each point that was corrected, starting from `heads`. A third of the corrections is never trained on."""
    trained, tested = held_out(sorted(corrections, key=lambda each: (each.key, sorted(each.points))))
    if lacking := shortfall(len(corrections), len(trained), len(tested)):
        return Refit(heads, {}, {"points": lacking})
    known, weights = library(own), own_points.weights(own)
    matcher = Matcher(weights, heads.points)

    def gold(items: Sequence[Corrected]) -> np.ndarray:
        made = [{each for point in item.points if point in known for each in lineage(point, known)} for item in items]
        return np.array([[point in points for point in matcher.points] for points in made])

    sentences = [*(each.sentence for each in trained), *ordinary()]
    targets, taught = matcher.chances(sentences), gold(trained)
    wrong = np.flatnonzero(((targets[: len(trained)] >= LIKELY) != taught).any(axis=0))
    targets[: len(trained)] = taught
    changes = dict(heads.points)
    if len(wrong):
        before = matcher.columns[:, wrong]
        after = fitted(before, column(**_SPREAD), sentences, targets[:, wrong])
        for place, change in zip(wrong, (after - before).T, strict=True):
            changes[matcher.points[place]] = (changes.get(matcher.points[place], 0) + change).astype(np.float16)

    truth, unseen = gold(tested), [each.sentence for each in tested]
    said = [each.chances(unseen) >= LIKELY for each in (matcher, Matcher(weights, changes))]
    # Of all that a person or the matcher says of a sentence, the share on which they agree.
    old, new = (round(float((own & truth).sum() + 1) / float((own | truth).sum() + 1), 4) for own in said)
    score = Score(old, new, len(trained), len(tested))
    return Refit(replace(heads, points=changes) if new > old else heads, {"points": score})
