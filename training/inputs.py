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


def _parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds real/ and train/")
    return parser


def data_folder(description: str) -> Path:
    return _parser(description).parse_args().data


def data_and_folder(description: str) -> tuple[Path, Path]:
    parser = _parser(description)
    parser.add_argument("folder", type=Path, help="where the lessons and the tuned weights are kept between steps")
    options = parser.parse_args()
    return options.data, options.folder
