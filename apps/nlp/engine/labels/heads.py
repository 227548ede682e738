"""The sentence heads: sentiment, emotions, moods, suggestions, non-answers, staff and alerts."""

import io
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from zipfile import BadZipFile

import numpy as np

from ..records import ALERTS, EMOTIONS, GIVES_AUTHOR_AWAY, MOODS, SENTIMENTS, EngineError, Floats, Labels, Vectors
from ..shipped import HEADS
from .features import WIDTH, text_features
from .linear import Head, Inputs
from .staff import mentions_staff

# Raise this whenever features.py changes what a weight means.
FORMAT = 2
# `urgent` says of an alert that someone may be in danger now.
FLAGS = ("suggestion", "non_answer", "about_staff", *ALERTS, "urgent")
# The moods have a sixth class, for a sentence that shows none of them.
CLASSES = {"sentiment": len(SENTIMENTS), "emotions": len(EMOTIONS), "moods": len(MOODS) + 1} | dict.fromkeys(FLAGS, 2)
# The heads that are told the question. Staff and alerts must be found under any.
ASKED = ("sentiment", "emotions", "moods", "suggestion", "non_answer")
# These only need keeping from readers. The others report something that the university must look into.
MILD = frozenset({"abuse", GIVES_AUTHOR_AWAY})
# Nobody takes this many words to say nothing.
_SAYS_SOMETHING = 14
_POINT = "point/"
_BATCH = 4096


def _severity(alerts: Mapping[str, float], urgent: bool) -> str:
    if not alerts:
        return ""
    if urgent and set(alerts) != {GIVES_AUTHOR_AWAY}:
        return "urgent"
    return "mild" if MILD.issuperset(alerts) else "serious"


@dataclass(frozen=True, slots=True, eq=False)
class Heads:
    """`mean` and `scale` standardise a vector. A flag is set when its chance reaches its threshold.

    `points` has what an institution's corrections added to the matcher's weights for a point.
    """

    mean: Floats
    scale: Floats
    heads: Mapping[str, Head]
    thresholds: Mapping[str, float]
    points: Mapping[str, Floats] = field(default_factory=dict)

    @staticmethod
    @cache
    def shipped() -> "Heads":
        return Heads.from_bytes((HEADS / "labels.npz").read_bytes())

    def to_bytes(self) -> bytes:
        arrays = {name: head.weights.astype(np.float16) for name, head in self.heads.items()}
        arrays |= {_POINT + point: change.astype(np.float16) for point, change in self.points.items()}
        thresholds = np.array([self.thresholds[name] for name in FLAGS])
        buffer = io.BytesIO()
        np.savez_compressed(
            buffer, allow_pickle=False, format=FORMAT, mean=self.mean, scale=self.scale, thresholds=thresholds, **arrays
        )
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Heads":
        remedy = "Go back to the shipped labels, then learn from the corrections again."
        try:
            with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as arrays:
                if int(arrays["format"]) != FORMAT:
                    raise EngineError(f"The learnt labels were made by another version of Gnomi. {remedy}")
                heads = {name: Head(arrays[name].astype(np.float32)) for name in CLASSES}
                thresholds = dict(zip(FLAGS, arrays["thresholds"].tolist(), strict=True))
                mean, scale = arrays["mean"], arrays["scale"]
                points = {name.removeprefix(_POINT): arrays[name] for name in arrays if name.startswith(_POINT)}
            if any(len(head.weights) != len(mean) + WIDTH + 1 for head in heads.values()):
                raise ValueError("The weights do not fit the features.")
        except (BadZipFile, EOFError, KeyError, ValueError, zlib.error) as error:
            raise EngineError(f"The learnt labels are damaged. {remedy}") from error
        return cls(mean, scale, heads, thresholds, points)

    def inputs(self, vectors: Vectors, texts: Sequence[str], purposes: Sequence[str]) -> Inputs:
        return Inputs((np.asarray(vectors, np.float32) - self.mean) / self.scale, text_features(texts, purposes))

    def label(self, vectors: Vectors, texts: Sequence[str], purposes: Sequence[str]) -> list[Labels]:
        """Label masked sentences, given their vectors and the purpose of the question that each answers."""
        if not len(vectors) == len(texts) == len(purposes):
            raise ValueError("Each sentence needs one vector, one text and one purpose.")
        batches = (slice(start, start + _BATCH) for start in range(0, len(texts), _BATCH))
        return [row for at in batches for row in self._label(vectors[at], texts[at], purposes[at])]

    def _label(self, vectors: Vectors, texts: Sequence[str], purposes: Sequence[str]) -> list[Labels]:
        inputs = self.inputs(vectors, texts, purposes)
        chances = {name: head.chances(inputs).astype(np.float64) for name, head in self.heads.items()}
        fired = {name: chances[name][:, 1] >= self.thresholds[name] for name in FLAGS}
        fired["about_staff"] |= [mentions_staff(text) for text in texts]
        alerts: list[dict[str, float]] = [{} for _ in inputs.dense]
        for name in ALERTS:
            for row in np.flatnonzero(fired[name]):
                alerts[row][name] = round(float(chances[name][row, 1]), 4)
            # A non-answer is left out of summaries, which must never hide a call for help.
            fired["non_answer"] &= ~fired[name]
        fired["non_answer"] &= [len(text.split()) < _SAYS_SOMETHING for text in texts]
        fired["suggestion"] &= ~fired["non_answer"]
        sentiment = chances["sentiment"]
        good, bad = (sentiment[:, SENTIMENTS.index(name)] + 1e-12 for name in ("positive", "negative"))
        best, confidence = sentiment.argmax(axis=1).tolist(), sentiment.max(axis=1).round(4).tolist()
        positive = (good / (good + bad)).round(4).tolist()
        emotions, moods = chances["emotions"].round(4).tolist(), chances["moods"][:, :-1].round(4).tolist()
        suggestion, non_answer, staff = (fired[name].tolist() for name in ("suggestion", "non_answer", "about_staff"))
        return [
            Labels(
                sentiment=SENTIMENTS[best[row]],
                confidence=confidence[row],
                positive=positive[row],
                emotions=dict(zip(EMOTIONS, emotions[row], strict=True)),
                moods=dict(zip(MOODS, moods[row], strict=True)),
                suggestion=suggestion[row],
                non_answer=non_answer[row],
                about_staff=staff[row],
                alerts=alerts[row],
                severity=_severity(alerts[row], fired["urgent"][row]),
            )
            for row in range(len(best))
        ]
