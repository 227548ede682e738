"""The arrays that `training/` fits on words: for spelling, lemmas, parts of speech and rarity."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..shipped import HEADS


def path(head: str) -> Path:
    return HEADS / f"words_{head}.npz"


def array(head: str, name: str) -> NDArray[Any]:
    with np.load(path(head)) as arrays:
        return arrays[name]


def strings(head: str, name: str) -> list[str]:
    return array(head, name).tobytes().decode().split("\n")[:-1]


def pack(lines: list[str]) -> NDArray[np.uint8]:
    """Strings as `strings` reads them. NumPy's own string arrays pad each to the longest, at four bytes a letter."""
    return np.frombuffer("".join(f"{line}\n" for line in lines).encode(), np.uint8)


@cache
def table(head: str, name: str) -> dict[str, str]:
    return dict(line.split("\t", 1) for line in strings(head, name))


@cache
def version() -> str:
    content = b"".join(path(head).read_bytes() for head in ("spelling", "lemmas", "tagger"))
    return hashlib.blake2b(content, digest_size=4).hexdigest()
