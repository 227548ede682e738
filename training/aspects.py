"""Rebuild the weights that combine an aspect's evidence, and score them: python -m training.aspects DATA"""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import compress
from pathlib import Path

import numpy as np
import simplemma
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import f1_score

from apps.nlp.engine.aspects.classifier import Background, Evidence, choose
from apps.nlp.engine.aspects.codebook import default_codebook
from apps.nlp.engine.records import Aspect, Floats, Vectors
from apps.nlp.engine.shipped import HEADS
from training.inputs import data_and_cache, lines
from training.labels_examples import FOLDER, TRAINING_DIGITS, Example, embed, real, real_sentences, unread, written

TARGET = HEADS / "labels_aspects.npz"
SEEDS = 5
EXAMPLES = 200
# What a labelled sentence counts for in the topics, beside one that the classifier labelled itself.
LABELLED_WEIGHT = 5
TOPIC_RIDGE = 5

Embed = Callable[[Sequence[str]], Vectors]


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


def _embed(texts: Sequence[str], cache: Path | None) -> Vectors:
    return embed([Example(text, "", "general", "codebook", {}) for text in texts], cache)


def _sample(data: Path, source: str, cache: Path | None) -> Sample:
    sentences = real_sentences(data)
    labelled = map(str.split, lines(FOLDER / "real-aspects.txt"))
    columns = {sentences[key][0]: set(map(int, rest)) for key, *rest in labelled}
    examples = real(data, source)
    gold = [[column in columns[row.text] for column in range(len(default_codebook("en")))] for row in examples]
    return Sample([row.text for row in examples], embed(examples, cache), np.array(gold))


def _merged(sample: Sample, groups: Sequence[Sequence[int]]) -> Sample:
    return replace(sample, gold=np.column_stack([sample.gold[:, list(group)].any(axis=1) for group in groups]))


def _taught(codebook: Sequence[Aspect], sample: Sample) -> list[Aspect]:
    return [
        replace(aspect, examples=(*aspect.examples, *compress(sample.texts, column)))
        for aspect, column in zip(codebook, sample.gold.T, strict=True)
    ]


def _codebooks() -> Iterator[tuple[str, list[Aspect], list[list[int]]]]:
    """Codebooks of several sizes, with the shipped aspects that each of their aspects covers."""
    shipped = [Aspect(row.name, row.description, row.seeds[:SEEDS]) for row in default_codebook("en")]
    yield "shipped aspects", shipped, [[column] for column in range(len(shipped))]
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


def fit_weights(settings: Sequence[tuple[Sample, Sample, Background]], encode: Embed) -> Floats:
    signs, gold = [], []
    for lender, scored, background in settings:
        for _, codebook, sample in trials(lender, scored):
            signs.append(sample.evidence(Evidence(codebook, encode, background)).reshape(sample.gold.size, -1))
            gold.append(sample.gold.ravel())
    model = LogisticRegression(C=1, fit_intercept=False, solver="newton-cholesky")
    return model.fit(np.concatenate(signs), np.concatenate(gold)).coef_[0]


def with_topics(plain: Background, weights: Floats, labelled: Sample, pool: Sample, encode: Embed) -> Background:
    """Label the pool with the shipped codebook, and regress those chances and the known labels on the vectors."""
    source = Evidence(_taught(default_codebook("en"), labelled), encode, plain)
    parts = (pool.part(slice(start, start + 1000)) for start in range(0, len(pool.texts), 1000))
    targets = np.vstack([*(expit(part.evidence(source) @ weights) for part in parts), labelled.gold])
    points = plain.points(np.vstack([pool.vectors, labelled.vectors]))
    counts = np.repeat([1, LABELLED_WEIGHT], [len(pool.texts), len(labelled.texts)])
    model = Ridge(TOPIC_RIDGE, fit_intercept=False).fit(points, targets - targets.mean(axis=0), sample_weight=counts)
    return replace(plain, topics=model.coef_.T.astype(np.float32))


def main() -> None:
    options = data_and_cache(__doc__)
    encode = partial(_embed, cache=options.cache)
    known, unseen = (_sample(options.data, source, options.cache) for source in ("real", "held-out-real"))
    others = [*written("course"), *unread(options.data, TRAINING_DIGITS)]
    pool = Sample([row.text for row in others], embed(others, options.cache), np.zeros((len(others), 0), bool))
    typical = embed([*written("course"), *real(options.data, "real")], options.cache).astype(np.float32)
    plain = Background(typical.mean(axis=0), typical.std(axis=0), np.zeros((typical.shape[1], 1), np.float32))
    halves = known.part(slice(0, None, 2)), known.part(slice(1, None, 2))
    first = fit_weights([(*halves, plain)], encode)
    settings = []
    for turn, (lender, scored) in enumerate((halves, halves[::-1])):
        full = with_topics(plain, first, lender, pool, encode)
        # With half of the topics hidden, the weights also learn to serve aspects that no topic covers.
        settings += [(lender, scored, full), (lender, scored, replace(full, topics=full.topics[:, turn::2]))]
    weights, background = fit_weights(settings, encode), with_topics(plain, first, known, pool, encode)
    np.savez(TARGET, mean=plain.mean, spread=plain.spread, topics=background.topics, weights=weights)
    for name, codebook, sample in trials(known, unseen):
        logits = sample.evidence(Evidence(codebook, encode, background)) @ weights
        print(f"{name}: micro-F1 {score(logits, sample.gold):.2f}")


if __name__ == "__main__":
    main()
