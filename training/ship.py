"""Turn the tuned weights into the arrays that ship, and calibrate them: python -m training.ship DATA FOLDER"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import minimize

from apps.nlp.engine import shipped
from apps.nlp.engine.encoder.runtime import STATE_SIZE, WIDTH
from apps.nlp.engine.labels.features import BUCKETS
from apps.nlp.engine.labels.heads import CLASSES, FLAGS, MILD, Heads
from apps.nlp.engine.labels.linear import Freedom, Head, Inputs, softmax
from apps.nlp.engine.names.head import REACH
from apps.nlp.engine.points.clause_rows import ClauseRows
from apps.nlp.engine.points.matcher import Matcher
from apps.nlp.engine.records import ALERTS, EMOTIONS, LANGUAGES, MOODS, PURPOSES, SENTIMENTS, Floats, Vectors
from apps.nlp.engine.text import digest

from . import labels_examples, points_examples
from .encoded import embed, in_context
from .inputs import data_and_folder
from .labels_examples import Example

# A miss of staff or of an alert exposes somebody, and a false one does not. So those err towards yes.
THRESHOLDS = {"suggestion": 0.5, "non_answer": 0.3, "about_staff": 0.1, "urgent": 0.3} | dict.fromkeys(ALERTS, 0.02)
# Less so for the mild alerts, which are most of the false ones on real comments.
THRESHOLDS |= dict.fromkeys(MILD, 0.3)
# Each name head is too sure on its own. On held-out text, other shares mask more names only by losing more other words.
NAME_SAYS = (0.25, 0.6)
# The tuned head's log-odds are about twice as large, so this gives the two an equal say.
TUNED_EMOTIONS = 1 / 3
ORDINARY = 3000
# Added to each variance before whitening, as a share of the mean one, so that noise is not blown up.
SHRINKAGE = 0.3

Weights = Mapping[str, Floats]


def _save(name: str, arrays: Weights) -> None:
    np.savez_compressed(shipped.HEADS / f"{name}.npz", allow_pickle=False, **arrays)
    shipped.arrays.cache_clear()


def _halved(arrays: Weights) -> Weights:
    return {name: array.astype(np.float16) for name, array in arrays.items()}


def names(*heads: Weights) -> Weights:
    """The tuned head and the second side by side, as one network that adds their log-odds."""
    states, signs = np.split(np.hstack([head["word.weight"].T for head in heads]), [STATE_SIZE])
    windows = zip(*(np.split(head["window.weight"].T, 2 * REACH + 1) for head in heads), strict=True)
    weighed = list(zip(NAME_SAYS, heads, strict=True))
    return {
        "states": states,
        "signs": signs,
        "word_bias": np.hstack([head["word.bias"] for head in heads]),
        "window": np.vstack([block_diag(*pair) for pair in windows]),
        "window_bias": np.hstack([head["window.bias"] for head in heads]),
        "out": np.hstack([say * head["name.weight"][0] for say, head in weighed]),
        "out_bias": np.sum([say * head["name.bias"] for say, head in weighed], axis=0),
    }


def whitening(vectors: Vectors) -> Weights:
    meanings = vectors[:, WIDTH:].astype(np.float32)
    variances, axes = np.linalg.eigh(np.cov(meanings.T))
    return {"usual": meanings.mean(axis=0), "whitening": axes / np.sqrt(variances / variances.mean() + SHRINKAGE)}


def points(tuned: Weights, sharpness: float = 1.0, shift: float = 0.0) -> Weights:
    clause, before, purposes = np.split(tuned["clause.weight"].T, [WIDTH, 2 * WIDTH])
    # The sentiment head's classes come first.
    sides = slice(len(SENTIMENTS))
    return {
        "sides": tuned["labels.weight"][sides].T,
        "asked_sides": tuned["purposes"][:, sides] + tuned["labels.bias"][sides],
        "clause": clause,
        "before": before,
        "purposes": purposes + tuned["clause.bias"],
        "points": tuned["points.weight"].T * sharpness,
        "bias": tuned["points.bias"] * sharpness + shift,
    }


def points_calibration(examples: Sequence[Example]) -> Floats:
    """Platt scaling: the sharpness and the shift under which the matcher's chances best fit these sentences."""
    matcher, rows = Matcher(), ClauseRows.of(in_context(examples))
    gold = points_examples.gold(examples, matcher.points)
    logits = rows.rows @ matcher.columns

    def cost(setting: Floats) -> float:
        odds = np.add.reduceat(np.exp(logits.astype(float) * setting[0] + setting[1]), rows.starts)
        return np.log1p(odds).sum() - np.log(odds[gold]).sum()

    return minimize(cost, [1, 0], method="Nelder-Mead", options={"xatol": 0.002}).x


def ordinary() -> Weights:
    """What an institution's corrections are fitted beside."""
    written = [each for language in LANGUAGES for each in points_examples.written(language, validation=False)]
    sample = sorted(written, key=lambda each: digest(each.text))[:ORDINARY]
    return {"vectors": embed(sample), "purposes": np.array([PURPOSES.index(each.purpose) for each in sample], np.uint8)}


def _calibrated(head: Head, seen: Inputs, right: Sequence[int]) -> Head:
    """Temperature scaling."""
    logits, cells = head.logits(seen).astype(float), (np.arange(len(right)), right)
    sharpness = minimize(lambda x: -np.log(softmax(logits * x)[cells]).sum(), [1], method="Nelder-Mead").x
    return Head(head.weights * np.float32(sharpness[0]))


def labels(tuned: Weights, examples: Sequence[Example]) -> Heads:
    """The heads on standardised vectors, as refitting needs them, with the sentiment and the moods calibrated."""
    vectors = embed(examples)
    mean, scale = vectors.mean(axis=0, dtype=np.float32), vectors.std(axis=0, dtype=np.float32).clip(0.02)
    on_vector, bias = tuned["labels.weight"].T, tuned["labels.bias"]
    rows = [on_vector * scale[:, None], tuned["purposes"], np.zeros((BUCKETS, len(bias))), bias + mean @ on_vector]
    blocks = np.hsplit(np.vstack(rows, dtype=np.float32), np.cumsum(list(CLASSES.values()))[:-1])
    heads = {
        name: Head(np.diff(block) if name in FLAGS else block) for name, block in zip(CLASSES, blocks, strict=True)
    }
    result = Heads(mean, scale, heads, THRESHOLDS)
    seen = result.inputs(vectors, [each.text for each in examples], [each.purpose for each in examples])
    for name, classes in (("sentiment", SENTIMENTS), ("moods", (*MOODS, "none"))):
        heads[name] = _calibrated(heads[name], seen, [classes.index(each.labels[name][0]) for each in examples])
    return result


def steadied(heads: Heads, examples: Sequence[Example]) -> Heads:
    """Tuning learns the few thousand emotions by heart, so that head is averaged with one on the meaning and words."""
    examples = [each for each in examples if "emotions" in each.labels]
    seen = heads.inputs(embed(examples), [each.text for each in examples], ["general"] * len(examples))
    allowed = np.array([[emotion in each.labels["emotions"] for emotion in EMOTIONS] for each in examples])
    meanings = Inputs(seen.dense * (np.arange(2 * WIDTH) >= WIDTH), seen.sparse)
    importance = np.array([each.weight for each in examples])
    plain = Head.blank(2 * WIDTH, len(EMOTIONS)).fitted(meanings, allowed, importance, Freedom(0.05, 0, 1.5))
    both = Head(TUNED_EMOTIONS * heads.heads["emotions"].weights + (1 - TUNED_EMOTIONS) * plain.weights)
    return replace(heads, heads={**heads.heads, "emotions": both})


def ship(data: Path, folder: Path) -> None:
    with np.load(folder / "tuned.npz") as stored:
        encoder, tuned, second = (
            {name.removeprefix(part): stored[name] for name in stored if name.startswith(part)}
            for part in ("encoder/", "heads/", "second/")
        )
    _save("encoder", encoder)
    _save("names", _halved(names(tuned, second)))
    _save("points_ordinary", usual := ordinary())
    whitened = whitening(usual["vectors"])
    _save("points", _halved({**whitened, **points(tuned)}))
    validation = list(points_examples.real(data, validation=True))
    _save("points", _halved({**whitened, **points(tuned, *points_calibration(validation))}))
    felt = [*labels_examples.emotions(data), *labels_examples.written("course"), *labels_examples.written("general")]
    (shipped.HEADS / "labels.npz").write_bytes(steadied(labels(tuned, validation), felt).to_bytes())


if __name__ == "__main__":
    ship(*data_and_folder(__doc__))
