import json
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from apps.accounts.errors import Refusal
from apps.jobs.commands import FileCommand
from apps.nlp.engine.drivers.assessment import HIGH_INFLATION, assess, resample
from apps.nlp.engine.drivers.path_model import SCHEMES
from apps.nlp.engine.drivers.pls import Estimator
from apps.studies.drivers.path_files import read_indicators, read_model

LEAST_SAMPLES, MOST_SAMPLES = 100, 100_000


class Command(FileCommand):
    help = "Fit a PLS path model to a table, and print its figures as JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("data", type=Path, metavar="DATA.csv")
        parser.add_argument("model", type=Path, metavar="MODEL.json")
        parser.add_argument("--scheme", choices=SCHEMES, help="instead of the model file's")
        parser.add_argument("--bootstrap", type=int, default=0, metavar="N", help="add 95%% intervals from N samples")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--drop-incomplete", action="store_true", help="leave out rows with a missing value")

    def run(self, **options: Any) -> None:
        samples = options["bootstrap"]
        if samples and not LEAST_SAMPLES <= samples <= MOST_SAMPLES:
            raise Refusal(f"--bootstrap takes {LEAST_SAMPLES} to {MOST_SAMPLES} samples.")
        if options["seed"] < 0:
            raise Refusal("--seed cannot be negative.")
        model = read_model(options["model"])
        estimator = Estimator(replace(model, scheme=options["scheme"] or model.scheme))
        table, dropped = read_indicators(options["data"], model.indicators, drop_incomplete=options["drop_incomplete"])
        estimate = estimator.fit(table)
        draws = resample(estimator, table, samples=samples, seed=options["seed"])
        result = assess(estimator, table, estimate, draws)
        if dropped:
            self.stderr.write(f"Rows left out for a missing value: {dropped}.")
        if result["collinear"]:
            self.stderr.write(
                f"Collinear, so their weights or paths are unstable (variance inflation over {HIGH_INFLATION:g}): "
                f"{', '.join(result['collinear'])}."
            )
        self.stdout.write(json.dumps(result, ensure_ascii=False, indent=2))
