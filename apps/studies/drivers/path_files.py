"""The two files of `gnomi paths`: a model in JSON, and a table of its indicators."""

import json
import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from apps.accounts.errors import Refusal
from apps.nlp.engine.drivers.path_model import PathModel, parse
from apps.nlp.engine.drivers.pls import Matrix
from apps.surveys.importing.files.tables import open_tables

MODEL_BYTES = 2**20
HEADER_ROWS = 20
LARGEST = 1e15
MISSING = ("", "na", "n/a", "nan", "null")
NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?")
THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")

Rows = Iterator[tuple[int, list[str]]]


def read_model(path: Path) -> PathModel:
    if path.stat().st_size > MODEL_BYTES:
        raise Refusal(f"{path.name} is over 1 MB, which no model file is. The table comes first, then the model.")
    try:
        return parse(json.loads(path.read_bytes()))
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{path.name} is not valid JSON: {error}.") from None


def read_indicators(path: Path, names: Sequence[str], *, drop_incomplete: bool) -> tuple[Matrix, int]:
    """The named columns, and how many incomplete rows were left out."""
    tables = open_tables(path, path.name)
    if len(tables) != 1:
        raise Refusal(f"{path.name} holds {len(tables)} tables. Save the one to use as a CSV file.")
    rows = enumerate(tables[0].rows(), 1)
    places = _header(rows, names, path)
    values, dropped = array("d"), 0
    doubtful: dict[str, str] = {}
    decimal_comma: set[str] = set()
    for number, row in rows:
        if not "".join(row).strip():
            continue
        cells = [row[place].strip() if place < len(row) else "" for place in places]
        if drop_incomplete and any(cell.lower() in MISSING for cell in cells):
            dropped += 1
            continue
        for name, cell in zip(names, cells, strict=True):
            where = f"{path.name}, row {number}, column {name}"
            values.append(_number(cell, where))
            if THOUSANDS.fullmatch(cell):
                doubtful.setdefault(name, f"{where}: the comma in {cell} may mark decimals or thousands.")
            elif "," in cell:
                decimal_comma.add(name)
    for name in doubtful.keys() - decimal_comma:
        raise Refusal(f"{doubtful[name]} Write decimals with a point, and thousands with no mark.")
    return np.asarray(values).reshape(-1, len(names)), dropped


def _header(rows: Rows, names: Sequence[str], path: Path) -> list[int]:
    """Reads up to the header, which may stand under a title. Case counts only where it tells two columns apart."""
    absent, spelt = list(names), {name.casefold(): name for name in names}
    for _, row in islice(rows, HEADER_ROWS):
        cells = [cell.strip() for cell in row]
        matches = (spelt.get(cell.casefold(), cell) for cell in cells)
        header = [cell if match in cells else match for cell, match in zip(cells, matches, strict=True)]
        absent = min(absent, [name for name in names if name not in header], key=len)
        if not absent:
            if twice := [name for name in names if header.count(name) > 1]:
                raise Refusal(f"{path.name} has two columns called {twice[0]}. Rename one.")
            return [header.index(name) for name in names]
    raise Refusal(f"{path.name} has no column called {', '.join(absent[:5])}, which the model names.")


def _number(cell: str, where: str) -> float:
    if cell.lower() in MISSING:
        raise Refusal(f"{where}: the value is missing. Fill it in, or use --drop-incomplete.")
    if not NUMBER.fullmatch(cell) or abs(value := float(cell.replace(",", "."))) > LARGEST:
        raise Refusal(f"{where}: “{cell:.40}” is not a plain number under {LARGEST:g}.")
    return value
