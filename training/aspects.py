"""The weights that combine an aspect's evidence."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np
import simplemma
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import f1_score

from apps.nlp.engine import shipped
from apps.nlp.engine.aspects.classifier import Background, Evidence, choose
from apps.nlp.engine.aspects.codebook import default_codebook
from apps.nlp.engine.records import Aspect, Floats, Vectors
from apps.nlp.engine.text import digest
from training import points_examples, real
from training.encoded import embed
from training.labels_examples import FOLDER, Example, written

TARGET = shipped.HEADS / "labels_aspects.npz"
SEEDS = 5
EXAMPLES = 200
# What a labelled sentence counts for in the topics, beside one that the classifier labelled itself.
LABELLED_WEIGHT = 5
TOPIC_RIDGE = 5
# How many sentences of each kind the classifier labels for itself.
POOL = 3000


@dataclass(frozen=True)
class Sample:
    texts: list[str]
    vectors: Vectors
    gold: NDArray[np.bool_]

    def part(self, rows: slice) -> "Sample":
        return Sample(self.texts[rows], self.vectors[rows], self.gold[rows])

    def evidence(self, source: Evidence) -> Floats:
        return source.of(self.vectors, self.texts, [_lemmas(text) for text in self.texts])


@cache
def _lemmas(text: str) -> list[str]:
    return [simplemma.lemmatize(word, "en") for word in simplemma.simple_tokenizer(text.lower())]


def _embed(texts: Sequence[str]) -> Vectors:
    return embed([Example((text,), "", "general", {}) for text in texts])


def _sample(data: Path, *, validation: bool) -> Sample:
    labelled = list(real.labelled(data, FOLDER / "real-aspects.txt", validation=validation))
    texts = [real.teachers(data).sub("[tutor]", answer.text[start:end]) for answer, start, end, _ in labelled]
    columns = list(map(str, range(len(default_codebook("en")))))
    return Sample(texts, _embed(texts), np.array([np.isin(columns, own) for *_, own in labelled]))


def _merged(sample: Sample, groups: Sequence[Sequence[int]]) -> Sample:
    return replace(sample, gold=np.column_stack([sample.gold[:, list(group)].any(axis=1) for group in groups]))


def _taught(codebook: Sequence[Aspect], sample: Sample) -> list[Aspect]:
    return [
        replace(aspect, examples=(*aspect.examples, *compress(sample.texts, column)))
        for aspect, column in zip(codebook, sample.gold.T, strict=True)
    ]


def _codebooks() -> Iterator[tuple[str, list[Aspect], list[list[int]]]]:
    """Codebooks of several sizes, with the shipped aspects that each of their aspects covers."""
    default = [Aspect(row.name, row.description, row.seeds[:SEEDS]) for row in default_codebook("en")]
    yield "shipped aspects", default, [[column] for column in range(len(default))]
    rows = json.loads((FOLDER / "other-codebook.json").read_text(encoding="utf-8"))
    other, covers = [Aspect(r["name"], r["description"], tuple(r["seeds"])) for r in rows], [r["covers"] for r in rows]
    for name, part in (("other aspects", slice(None)), ("three aspects", slice(3, 6)), ("one aspect", slice(7, 8))):
        yield name, other[part], covers[part]


def trials(lender: Sample, scored: Sample) -> Iterator[tuple[str, list[Aspect], Sample]]:
    """Codebooks of each kind, with examples drawn from `lender`, and the sentences to try each on."""
    yield "shipped codebook", default_codebook("en"), scored
    for name, seeded, covers in _codebooks():
        target = _merged(scored, covers)
        yield f"{name}, names only", [Aspect(aspect.name) for aspect in seeded], target
        yield f"{name}, seeds", seeded, target
        for count in (EXAMPLES, len(lender.texts)):
            taught = _taught(seeded, _merged(lender.part(slice(count)), covers))
            yield f"{name}, seeds and {count} labelled sentences", taught, target


def score(logits: Floats, gold: NDArray[np.bool_]) -> float:
    said = [[column in row for column in range(gold.shape[1])] for row in choose(logits)]
    return float(f1_score(gold.ravel(), np.ravel(said)))


def fit_weights(settings: Sequence[tuple[Sample, Sample, Background]]) -> Floats:
    signs, gold = [], []
    for lender, scored, background in settings:
        for _, codebook, sample in trials(lender, scored):
            signs.append(sample.evidence(Evidence(codebook, _embed, background)).reshape(sample.gold.size, -1))
            gold.append(sample.gold.ravel())
    model = LogisticRegression(C=1, fit_intercept=False, solver="newton-cholesky")
    return model.fit(np.concatenate(signs), np.concatenate(gold)).coef_[0]


def with_topics(plain: Background, weights: Floats, labelled: Sample, pool: Sample) -> Background:
    """Label the pool with the shipped codebook, and regress those chances and the known labels on the vectors."""
    source = Evidence(_taught(default_codebook("en"), labelled), _embed, plain)
    parts = (pool.part(slice(start, start + 1000)) for start in range(0, len(pool.texts), 1000))
    targets = np.vstack([*(expit(part.evidence(source) @ weights) for part in parts), labelled.gold])
    points = plain.points(np.vstack([pool.vectors, labelled.vectors]))
    counts = np.repeat([1, LABELLED_WEIGHT], [len(pool.texts), len(labelled.texts)])
    model = Ridge(TOPIC_RIDGE, fit_intercept=False).fit(points, targets - targets.mean(axis=0), sample_weight=counts)
    return replace(plain, topics=model.coef_.T.astype(np.float32))


def fit(data: Path) -> None:
    known, course = _sample(data, validation=False), list(written("course"))
    unread = sorted(points_examples.real(data, validation=False), key=lambda each: digest(each.text))[:POOL]
    others = [*course, *unread]
    pool = Sample([row.text for row in others], embed(others), np.zeros((len(others), 0), bool))
    typical = np.vstack([embed(course), known.vectors], dtype=np.float32)
    plain = Background(
        typical.mean(axis=0), typical.std(axis=0).clip(0.02), np.zeros((typical.shape[1], 1), np.float32)
    )
    halves = known.part(slice(0, None, 2)), known.part(slice(1, None, 2))
    first = fit_weights([(*halves, plain)])
    settings = []
    for turn, (lender, scored) in enumerate((halves, halves[::-1])):
        full = with_topics(plain, first, lender, pool)
        # With half of the topics hidden, the weights also learn to serve aspects that no topic covers.
        settings += [(lender, scored, full), (lender, scored, replace(full, topics=full.topics[:, turn::2]))]
    topics = with_topics(plain, first, known, pool).topics
    np.savez(TARGET, mean=plain.mean, spread=plain.spread, topics=topics, weights=fit_weights(settings))


def report(data: Path) -> None:
    arrays = shipped.arrays("labels_aspects")
    background = Background(arrays["mean"], arrays["spread"], arrays["topics"])
    for name, codebook, sample in trials(_sample(data, validation=False), _sample(data, validation=True)):
        logits = sample.evidence(Evidence(codebook, _embed, background)) @ arrays["weights"]
        print(f"{name}: micro-F1 {score(logits, sample.gold):.2f}")
