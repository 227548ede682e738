"""Rebuild the weights that combine an aspect's evidence, and score them: python -m training.aspects DATA"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import simplemma
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from apps.nlp.engine.aspects.classifier import choose
from apps.nlp.engine.aspects.codebook import default_codebook
from apps.nlp.engine.aspects.evidence import Evidence
from apps.nlp.engine.labels.linear import Floats
from apps.nlp.engine.records import Aspect, Vectors

from .labels_examples import FOLDER, Example, embed, real, real_sentences, written

TARGET = Path(__file__).parents[1] / "apps/nlp/engine/data/heads/labels_aspects.npz"
# The shipped aspects merged into broader ones, so that the weights are not fitted to one size of codebook.
BROAD = ((0,), (1, 13), (2, 8), (3,), (4, 9), (5,), (6, 7), (10, 11), (12, 19, 20), (14, 16), (15, 17, 18), (21,))
SEEDS = 5
EXAMPLES = 200


@dataclass(frozen=True)
class Sample:
    texts: list[str]
    vectors: Vectors
    gold: NDArray[np.bool_]

    def part(self, rows: slice) -> "Sample":
        return Sample(self.texts[rows], self.vectors[rows], self.gold[rows])

    def evidence(self, source: Evidence) -> Floats:
        words = (simplemma.simple_tokenizer(text.lower()) for text in self.texts)
        return source.of(self.vectors, self.texts, [[simplemma.lemmatize(w, "en") for w in row] for row in words])


def _embed(texts: Sequence[str], cache: Path | None) -> Vectors:
    return embed([Example(text, "", "general", "codebook", {}) for text in texts], cache)


def _sample(data: Path, source: str, cache: Path | None) -> Sample:
    sentences = real_sentences(data)
    lines = map(str.split, (FOLDER / "real-aspects.txt").read_text(encoding="utf-8").splitlines())
    columns = {sentences[key][0]: set(map(int, rest)) for key, *rest in lines}
    examples = real(data, source)
    gold = [[column in columns[row.text] for column in range(len(default_codebook("en")))] for row in examples]
    return Sample([row.text for row in examples], embed(examples, cache), np.array(gold))


def _merged(sample: Sample, groups: Sequence[Sequence[int]]) -> Sample:
    return replace(sample, gold=np.column_stack([sample.gold[:, list(group)].any(axis=1) for group in groups]))


def _seeded(group: Sequence[int]) -> Aspect:
    members = [default_codebook("en")[column] for column in group]
    seeds = [seed for member in members for seed in member.seeds[: -(-SEEDS // len(members))]]
    return Aspect(", ".join(member.name for member in members), members[0].description, tuple(seeds))


def _taught(codebook: Sequence[Aspect], sample: Sample) -> list[Aspect]:
    return [
        replace(aspect, examples=tuple(text for text, on in zip(sample.texts, column, strict=True) if on))
        for aspect, column in zip(codebook, sample.gold.T, strict=True)
    ]


def trials(lender: Sample, scored: Sample) -> Iterator[tuple[str, list[Aspect], Sample]]:
    """Codebooks of each kind, with examples drawn from `lender`, and the sentences to try each on."""
    yield "shipped codebook", default_codebook("en"), scored
    narrow = [(column,) for column in range(scored.gold.shape[1])]
    for groups in (narrow, BROAD, BROAD[3:6], BROAD[5:6], narrow[13:14]):
        size = f"{len(groups)} aspects" if len(groups) > 1 else f"only {_seeded(groups[0]).name}"
        seeded, target = [_seeded(group) for group in groups], _merged(scored, groups)
        yield f"{size}, names only", [Aspect(aspect.name) for aspect in seeded], target
        yield f"{size}, seeds", seeded, target
        for count in (EXAMPLES // 4, EXAMPLES, len(lender.texts)):
            taught = _taught(seeded, _merged(lender.part(slice(count)), groups))
            yield f"{size}, seeds and {count} labelled sentences", taught, target


def score(logits: Floats, gold: NDArray[np.bool_]) -> float:
    said = [[column in row for column in range(gold.shape[1])] for row in choose(logits)]
    return float(f1_score(gold.ravel(), np.ravel(said)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds real/")
    parser.add_argument("--cache", type=Path, help="a .npz file in which to keep the vectors between runs")
    options = parser.parse_args()
    typical = embed([*written("course"), *real(options.data, "real")], options.cache).astype(np.float32)
    mean, spread = typical.mean(axis=0), typical.std(axis=0)
    build = partial(Evidence, embed=partial(_embed, cache=options.cache), mean=mean, spread=spread)
    known, unseen = (_sample(options.data, source, options.cache) for source in ("real", "held-out-real"))
    halves = known.part(slice(0, None, 2)), known.part(slice(1, None, 2))
    tried = [
        (sample.evidence(build(book)), sample.gold)
        for pair in (halves, halves[::-1])
        for _, book, sample in trials(*pair)
    ]
    signs = np.concatenate([evidence.reshape(gold.size, -1) for evidence, gold in tried])
    model = LogisticRegression(C=10, fit_intercept=False, solver="newton-cholesky")
    weights = model.fit(signs, np.concatenate([gold.ravel() for _, gold in tried])).coef_[0]
    np.savez(TARGET, mean=mean, spread=spread, weights=weights)
    for name, codebook, sample in trials(known, unseen):
        print(f"{name}: micro-F1 {score(sample.evidence(build(codebook)) @ weights, sample.gold):.2f}")


if __name__ == "__main__":
    main()
