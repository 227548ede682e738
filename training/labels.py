"""Rebuild the sentence heads: python -m training.labels DATA"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar

from apps.nlp.engine.labels.features import COLUMNS, WIDTH
from apps.nlp.engine.labels.heads import CLASSES, FLAGS, Heads
from apps.nlp.engine.labels.linear import Freedom, Head, Inputs, softmax
from apps.nlp.engine.records import ALERTS, EMOTIONS, MOODS, PURPOSES, SENTIMENTS, Floats
from apps.nlp.engine.shipped import HEADS
from apps.nlp.engine.text import digest

from .inputs import data_and_cache
from .labels_examples import TRAINING_DIGITS, Example, embed, emotions, real, treebank, unread, written

TARGET = HEADS / "labels.npz"
NAMES = {"sentiment": SENTIMENTS, "emotions": EMOTIONS, "moods": (*MOODS, "none")} | dict.fromkeys(FLAGS, (False, True))
FOLDS = 4
_CONTEXT = np.isin(np.arange(WIDTH), [COLUMNS[f"{purpose} any"] for purpose in PURPOSES]).astype(np.float32)


@dataclass(frozen=True)
class Recipe:
    """`borrowed` weighs the public emotion data, `positives` a flag's examples, and `blend` the head without words."""

    freedom: Freedom
    borrowed: float = 0.0
    positives: float = 1.0
    threshold: float = 0.5
    blend: float = 0.5


# The thresholds of about_staff and the alerts err towards yes: a miss exposes somebody, and a false one does not.
RECIPES = {
    "sentiment": Recipe(Freedom(0.04, 0.5, 2.5), borrowed=0.05, blend=0.25),
    "emotions": Recipe(Freedom(0.05, 0.5, 1.5), borrowed=1.0, blend=0.25),
    "moods": Recipe(Freedom(0.08, 0.7, 1.5)),
    "suggestion": Recipe(Freedom(0.1, 0.7, 2.5), threshold=0.22, blend=0.3),
    "non_answer": Recipe(Freedom(0.1, 0.7, 2.0), threshold=0.25, blend=0.3),
    "about_staff": Recipe(Freedom(0.07, 0.7, 2.5), threshold=0.13, blend=0.3),
} | dict.fromkeys(ALERTS, Recipe(Freedom(0.05, 1.0, 2.0), positives=5, threshold=0.12, blend=0.6))


@dataclass(frozen=True)
class Lesson:
    """What one head learns from."""

    examples: list[Example]
    inputs: Inputs
    allowed: NDArray[np.bool_]
    weights: Floats

    def fit(self, name: str, recipe: Recipe, rows: NDArray[np.bool_]) -> Head:
        blank = Head.blank(self.inputs.dense.shape[1], CLASSES[name])
        inputs, allowed, weights = self.inputs[rows], self.allowed[rows], self.weights[rows]
        both = blank.fitted(inputs, allowed, weights, recipe.freedom)
        # Cue words cover the examples better than they cover new text. Blending in a head that had to do without
        # them keeps the vector at work where none is found.
        context = (inputs.sparse * _CONTEXT).tocsr()
        context.eliminate_zeros()
        alone = blank.fitted(Inputs(inputs.dense, context), allowed, weights, recipe.freedom)
        return Head((1 - recipe.blend) * both.weights + recipe.blend * alone.weights)


def _lot(example: Example) -> int:
    return int(digest(example.text), 16)


def _purposes(name: str, example: Example) -> list[str]:
    """The questions under which to show an example."""
    if name in (*ALERTS, "about_staff"):
        # These must be found under any question, so the question is made to tell them nothing.
        return [PURPOSES[_lot(example) // FOLDS % len(PURPOSES)]]
    if example.purpose != "general" and len(example.text.split()) > 6:
        # A full sentence speaks for itself, and the head should learn it without the question's help too.
        return [example.purpose, "general"]
    return [example.purpose]


def lesson(name: str, recipe: Recipe, examples: Sequence[Example], vectors: Floats, blank: Heads) -> Lesson:
    shown = [
        (at, replace(row, purpose=purpose, weight=row.weight / len(purposes)))
        for at, row in enumerate(examples)
        if name in row.labels and (recipe.borrowed or row.source != "emotion")
        for purposes in [_purposes(name, row)]
        for purpose in purposes
    ]
    rows = [row for _, row in shown]
    inputs = blank.inputs(vectors[[at for at, _ in shown]], [row.text for row in rows], [row.purpose for row in rows])
    allowed = np.array([[label in row.labels[name] for label in NAMES[name]] for row in rows])
    weights = np.array([row.weight * (recipe.borrowed if row.source == "emotion" else 1) for row in rows])
    if name in FLAGS:
        weights[allowed[:, 1]] *= recipe.positives
    return Lesson(rows, inputs, allowed, weights)


def out_of_fold(name: str, recipe: Recipe, taught: Lesson) -> Floats:
    """Each example's logits from a head that did not see it."""
    fold = np.array([_lot(row) % FOLDS for row in taught.examples])
    logits = np.zeros((len(fold), Head.blank(0, CLASSES[name]).weights.shape[1]))
    for left_out in range(FOLDS):
        logits[fold == left_out] = taught.fit(name, recipe, fold != left_out).logits(taught.inputs[fold == left_out])
    return logits


def calibrated(head: Head, taught: Lesson, logits: Floats) -> Head:
    """Temperature scaling, on the real sentences: written ones are clearer, and would make the head too sure."""
    rows = np.array([row.source == "real" for row in taught.examples])

    def cost(sharpness: float) -> float:
        return -taught.weights[rows] @ np.log((softmax(logits[rows] * sharpness) * taught.allowed[rows]).sum(axis=1))

    return Head(head.weights * minimize_scalar(cost, bounds=(0.2, 3), method="bounded").x)


def standardiser(examples: Sequence[Example], vectors: Floats) -> Heads:
    typical = vectors[[row.source in ("course", "general", "real") for row in examples]].astype(np.float32)
    return Heads(typical.mean(axis=0), typical.std(axis=0), {}, {name: RECIPES[name].threshold for name in FLAGS})


def train(examples: Sequence[Example], vectors: Floats) -> Heads:
    blank = standardiser(examples, vectors)
    heads = {}
    for name, recipe in RECIPES.items():
        taught = lesson(name, recipe, examples, vectors, blank)
        heads[name] = taught.fit(name, recipe, np.ones(len(taught.examples), bool))
        if name == "sentiment":
            heads[name] = calibrated(heads[name], taught, out_of_fold(name, recipe, taught))
    return replace(blank, heads=heads)


def main() -> None:
    options = data_and_cache(__doc__)
    examples = [*written("course", "general"), *real(options.data, "real"), *emotions(options.data)]
    examples += unread(options.data, TRAINING_DIGITS) + treebank(options.data)
    TARGET.write_bytes(train(examples, embed(examples, options.cache)).to_bytes())


if __name__ == "__main__":
    main()
