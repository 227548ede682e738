"""The option by which the commands on files take an institution's own points."""

from argparse import ArgumentParser
from pathlib import Path

from ..engine import json_lines
from ..engine.records import Point


def add_option(parser: ArgumentParser) -> None:
    parser.add_argument("--points", type=Path, metavar="FILE", help="a JSON list of points to add to the library")


def read(path: Path | None) -> list[Point]:
    from ..engine.points.library import parse

    return parse(json_lines.document(path)) if path else []
