"""Rebuild the sentence heads: python -m training.labels DATA"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from apps.nlp.engine.labels.heads import CLASSES, FLAGS, Heads
from apps.nlp.engine.labels.linear import Freedom, Head
from apps.nlp.engine.records import ALERTS, EMOTIONS, MOODS, SENTIMENTS

from .labels_examples import embed, written

TARGET = Path(__file__).parents[1] / "apps/nlp/engine/data/heads/labels.npz"
NAMES = {"sentiment": SENTIMENTS, "emotions": EMOTIONS, "moods": (*MOODS, "none")} | dict.fromkeys(FLAGS, (False, True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, help="a .npz file in which to keep the vectors between runs")
    options = parser.parse_args()
    examples = written("course")
    vectors = embed([row.text for row in examples], options.cache).astype(np.float32)
    blank = Heads(vectors.mean(axis=0), vectors.std(axis=0), {}, {})
    inputs = blank.inputs(vectors, [row.text for row in examples], [row.purpose for row in examples])
    heads = {}
    for name, classes in NAMES.items():
        rows = np.array([at for at, row in enumerate(examples) if name in row.labels])
        allowed = np.array([[label in examples[at].labels[name] for label in classes] for at in rows])
        head = Head.blank(vectors.shape[1], CLASSES[name])
        heads[name] = head.fitted(inputs[rows], allowed, np.ones(len(rows)), Freedom(0.06, 1.0, 1.5))
    thresholds = dict.fromkeys(FLAGS, 0.5) | dict.fromkeys(ALERTS, 0.4) | {"about_staff": 0.2}
    TARGET.write_bytes(replace(blank, heads=heads, thresholds=thresholds).to_bytes())


if __name__ == "__main__":
    main()
