"""Compares `gnomi paths` with another program's results.

A folder holds each model as `NAME.model.json` or `NAME.VARIANT.model.json`, and its table as `NAME.csv`. Beside each
model, a file with `expected` in place of `model` has any part of the command's output, such as `{"r2": {"SAT": 0.7}}`.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from apps.nlp.engine.drivers.assessment import assess
from apps.nlp.engine.drivers.pls import Estimator
from apps.studies.drivers.path_files import read_indicators, read_model


def gaps(folder: Path) -> Iterator[tuple[str, int, float]]:
    """For each model and kind of figure: how many were compared, and the largest difference."""
    models = sorted(folder.glob("*.model.json"))
    if not models:
        raise FileNotFoundError(0, "No model", str(folder / "*.model.json"))
    for path in models:
        name, estimator = path.name.removesuffix(".model.json"), Estimator(read_model(path))
        data = (folder / f"{name.partition('.')[0]}.csv").resolve(strict=True)
        table, _ = read_indicators(data, estimator.model.indicators, drop_incomplete=False)
        ours = assess(estimator, table, estimator.fit(table))
        for kind, theirs in json.loads((folder / f"{name}.expected.json").read_bytes()).items():
            yield f"{name}, {kind}", len(theirs), max(abs(ours[kind][key] - theirs[key]) for key in theirs)


def report(folder: Path) -> None:
    for title, count, gap in gaps(folder):
        print(f"{title}: {count} figures, largest difference {gap:.7f}")
