"""The files and arguments that the recipes read."""

import argparse
import csv
import json
from pathlib import Path
from typing import Any


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def json_rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def csv_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def data_and_cache(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds real/ and train/")
    parser.add_argument("--cache", type=Path, help="a .npz file in which to keep the vectors between runs")
    return parser.parse_args()
