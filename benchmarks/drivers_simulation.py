"""Counts what the drivers analysis reports on simulated classes whose effects are known.

python -m benchmarks.drivers_simulation [--runs 50]
"""

import argparse
from collections import Counter
from typing import Any

import numpy as np

from apps.nlp.engine.drivers.certainty import LEVELS
from apps.nlp.engine.drivers.pls import NotEstimable
from apps.nlp.engine.drivers.satisfaction import Options, analyse
from tests import planted

PLANTED = {"tone": (-3, 0, 3, 0, 0), "link": 1, "spread": 0.3}
TRUTH = {"exam": -1, "teacher": 1, "affect": 1}

# Name, classes, what is planted, the true links, and whether to use the published form.
CASES: list[tuple[str, int, dict[str, Any], dict[str, int], bool]] = [
    ("planted effects", 30, PLANTED, TRUTH, False),
    ("planted effects", 120, PLANTED, TRUTH, False),
    ("planted effects, 20 modules", 120, PLANTED | {"modules": 20}, TRUTH, False),
    ("only tone affects the ratings", 120, {"link": 1}, {"affect": 1}, False),
    ("nothing is linked", 30, {}, {}, False),
    ("nothing is linked", 120, {}, {}, False),
    ("nothing is linked, 20 modules", 120, {"modules": 20}, {}, False),
    ("nothing is linked, 4 modules", 120, {"modules": 4}, {}, False),
    ("only class size varies, published form", 120, {"spread": 0}, {}, True),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=50)
    runs = parser.parse_args().runs
    for name, classes, plant, truth, published in CASES:
        counts: Counter[str] = Counter()
        explained = []
        for seed in range(runs):
            options = Options("other", published=published, samples=200)
            try:
                result = analyse(*planted.classes(classes, seed=seed, **plant), planted.TOPICS, options)
            except NotEstimable:
                counts["refused"] += 1
                continue
            explained.append(result["model"]["r2"]["affect"])
            found = {f["name"]: np.sign(f["plain_effect"]) for f in result["findings"] if f["certainty"] != "unclear"}
            counts["true links"] += len(truth)
            counts["reported"] += len(found.items() & truth.items())
            counts["runs with a false link"] += bool(found.items() - truth.items())
            least = min(p for table in result["tables"].values() for row in table["cell_ps"] for p in row)
            counts["runs with a marked cell"] += least < LEVELS["likely"]
        print(f"{name}, {classes} classes: {dict(counts)}; mean R² of affect {np.mean(explained):.2f}", flush=True)


if __name__ == "__main__":
    main()
