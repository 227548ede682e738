"""Counts what the drivers analysis reports on simulated classes whose effects are known."""

from collections import Counter
from typing import Any

import numpy as np

from apps.nlp.engine.drivers.pls import NotEstimable
from apps.nlp.engine.drivers.satisfaction import Options, analyse
from tests import planted

RUNS = 100
PLANTED: dict[str, Any] = {"tone": (-3, 0, 3, 0, 0), "link": 1, "spread": 0.3}
TRUTH = {"exam": -1, "teacher": 1, "affect": 1}
CASES = {
    "30 classes": (30, PLANTED),
    "120 classes": (120, PLANTED),
    "120 classes in 20 modules": (120, PLANTED | {"modules": 20}),
}


def report(runs: int = RUNS) -> None:
    options = Options("other", samples=200)
    for title, (classes, plant) in CASES.items():
        counts: Counter[str] = Counter()
        for seed in range(runs):
            remarks, ratings = planted.classes(classes, seed=seed, **plant)
            try:
                result = analyse(remarks, ratings, planted.TOPICS, options)
            except NotEstimable:
                counts["refused"] += 1
                continue
            found = {f["name"]: np.sign(f["plain_effect"]) for f in result["findings"] if f["certainty"] != "unclear"}
            counts["found"] += len(found.items() & TRUTH.items())
            counts["false"] += bool(found.items() - TRUTH.items())
        print(
            f"{title}: {counts['found']} of {runs * len(TRUTH)} links found; "
            f"of {runs} runs, {counts['false']} with a false link and {counts['refused']} refused"
        )
