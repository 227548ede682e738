"""The sentence heads: sentiment, emotions, moods, suggestions, non-answers, staff and alerts."""

import io
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from ..records import ALERTS, EMOTIONS, MOODS, SENTIMENTS, EngineError, Floats, Labels, Vectors
from ..shipped import HEADS
from .features import COLUMNS, WIDTH, text_features
from .linear import Head, Inputs

# Raise this whenever features.py or the encoder changes what a weight means.
FORMAT = 1
FLAGS = ("suggestion", "non_answer", "about_staff", *ALERTS)
# The moods have a sixth class, for a sentence that shows none of them.
CLASSES = {"sentiment": len(SENTIMENTS), "emotions": len(EMOTIONS), "moods": len(MOODS) + 1} | dict.fromkeys(FLAGS, 2)
_BATCH = 4096


def _has(inputs: Inputs, feature: str) -> NDArray[np.bool_]:
    return inputs.sparse[:, [COLUMNS[feature]]].toarray()[:, 0] > 0


@dataclass(frozen=True, slots=True, eq=False)
class Heads:
    """`mean` and `scale` standardise a vector. A flag is set when its chance reaches its threshold."""

    mean: Floats
    scale: Floats
    heads: Mapping[str, Head]
    thresholds: Mapping[str, float]

    @staticmethod
    @cache
    def shipped() -> "Heads":
        return Heads.from_bytes((HEADS / "labels.npz").read_bytes())

    def to_bytes(self) -> bytes:
        arrays = {name: head.weights.astype(np.float16) for name, head in self.heads.items()}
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
            if any(len(head.weights) != len(mean) + WIDTH + 1 for head in heads.values()):
                raise ValueError("The weights do not fit the features.")
        except (BadZipFile, EOFError, KeyError, ValueError, zlib.error) as error:
            raise EngineError(f"The learnt labels are damaged. {remedy}") from error
        return cls(mean, scale, heads, thresholds)

    def inputs(self, vectors: Vectors, texts: Sequence[str], purposes: Sequence[str]) -> Inputs:
        return Inputs((np.asarray(vectors, np.float32) - self.mean) / self.scale, text_features(texts, purposes))

    def label(self, vectors: Vectors, texts: Sequence[str], purposes: Sequence[str]) -> list[Labels]:
        """Label masked sentences, given their vectors and the purpose of the question that each answers."""
        if not len(vectors) == len(texts) == len(purposes):
            raise ValueError("Each sentence needs one vector, one text and one purpose.")
        batches = (slice(start, start + _BATCH) for start in range(0, len(texts), _BATCH))
        return [row for at in batches for row in self._label(self.inputs(vectors[at], texts[at], purposes[at]))]

    def _label(self, inputs: Inputs) -> list[Labels]:
        chances = {name: head.chances(inputs).astype(np.float64) for name, head in self.heads.items()}
        fired = {name: chances[name][:, 1] >= self.thresholds[name] for name in FLAGS}
        # A privacy rule rests on this flag, so a word for a teacher sets it whatever the head thinks.
        fired["about_staff"] |= _has(inputs, "staff")
        alerts: list[dict[str, float]] = [{} for _ in inputs.dense]
        for name in ALERTS:
            for row in np.flatnonzero(fired[name]):
                alerts[row][name] = round(float(chances[name][row, 1]), 4)
            # A non-answer is left out of summaries, which must never hide a call for help.
            fired["non_answer"] &= ~fired[name]
        # Nobody takes fourteen words to say nothing.
        fired["non_answer"] &= ~_has(inputs, "length 14")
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
            )
            for row in range(len(best))
        ]
