"""The description of a PLS path model: its blocks of indicators and the arrows between them."""

from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

from ..records import EngineError

MODES = ("A", "B")
SCHEMES = ("centroid", "factorial", "path")
MOST_INDICATORS = 500


@dataclass(frozen=True, slots=True)
class Block:
    """A latent variable. Mode A is reflective and mode B formative.

    A score's sign is arbitrary, so it is made to rise with `anchor`, or else with most of its indicators.
    """

    name: str
    indicators: tuple[str, ...]
    mode: str = "A"
    anchor: str = ""


@dataclass(frozen=True, slots=True)
class PathModel:
    """`scaled` standardises the indicators; otherwise they are only centred."""

    blocks: tuple[Block, ...]
    paths: tuple[tuple[str, str], ...]
    scheme: str = "centroid"
    scaled: bool = True

    def __post_init__(self) -> None:
        if self.scheme not in SCHEMES:
            raise EngineError(f"The scheme must be one of {', '.join(SCHEMES)}, not {self.scheme!r}.")
        self._check_blocks()
        self._check_paths()

    @property
    def indicators(self) -> list[str]:
        return [indicator for block in self.blocks for indicator in block.indicators]

    @property
    def names(self) -> list[str]:
        return [block.name for block in self.blocks]

    def _check_blocks(self) -> None:
        if len(self.indicators) > MOST_INDICATORS:
            raise EngineError(f"A model may have at most {MOST_INDICATORS} indicators.")
        seen: set[str] = set()
        for block in self.blocks:
            if block.mode not in MODES:
                raise EngineError(f"The mode of block {block.name} must be A or B, not {block.mode!r}.")
            if not block.indicators:
                raise EngineError(f"Block {block.name} has no indicators.")
            if block.anchor and block.anchor not in block.indicators:
                raise EngineError(f"The anchor of block {block.name} must be one of its indicators.")
            for indicator in block.indicators:
                if indicator in seen:
                    raise EngineError(f"Indicator {indicator} is listed twice. Each belongs to one block.")
                seen.add(indicator)

    def _check_paths(self) -> None:
        if not self.paths:
            raise EngineError("The model has no paths.")
        linked = {name for path in self.paths for name in path}
        if unknown := sorted(linked - set(self.names)):
            raise EngineError(f"A path names {unknown[0]}, which is not a block.")
        if alone := [name for name in self.names if name not in linked]:
            raise EngineError(f"Block {alone[0]} is on no path. Link it or remove it.")
        order: TopologicalSorter[str] = TopologicalSorter()
        for source, target in self.paths:
            order.add(target, source)
        try:
            order.prepare()
        except CycleError as error:
            raise EngineError(f"The paths form a loop: {' -> '.join(error.args[1])}.") from None


def _is_names(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def parse(data: Any) -> PathModel:
    """The model that a JSON file describes."""
    if not isinstance(data, dict) or not isinstance(data.get("blocks"), dict):
        raise EngineError('The model needs "blocks": an object of {"mode": "A", "indicators": [...]} by name.')
    if unknown := sorted(set(data) - {"blocks", "paths", "scheme", "scaled"}):
        raise EngineError(f"The model has an unknown key {unknown[0]!r}. It may have blocks, paths, scheme and scaled.")
    blocks = []
    for name, block in data["blocks"].items():
        if not isinstance(block, dict) or not _is_names(block.get("indicators")):
            raise EngineError(f'Block {name} needs "indicators": a list of column names.')
        blocks.append(Block(name, tuple(block["indicators"]), block.get("mode", "A"), block.get("anchor", "")))
    paths = data.get("paths")
    if not isinstance(paths, list) or not all(_is_names(path) and len(path) == 2 for path in paths):
        raise EngineError('The model needs "paths": a list of pairs such as ["QUALITY", "SATISFACTION"].')
    if not isinstance(scaled := data.get("scaled", True), bool):
        raise EngineError('"scaled" must be true or false.')
    pairs = tuple(dict.fromkeys((source, target) for source, target in paths))
    return PathModel(tuple(blocks), pairs, data.get("scheme", "centroid"), scaled)
