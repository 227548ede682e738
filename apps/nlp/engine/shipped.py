"""The word lists, rule sets and fitted arrays that come with Gnomi. `training/` rebuilds the arrays."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

DATA = Path(__file__).parent / "data"
HEADS = DATA / "heads"


def text(name: str) -> str:
    return (DATA / name).read_text(encoding="utf-8")


@cache
def arrays(head: str) -> dict[str, NDArray[Any]]:
    with np.load(HEADS / f"{head}.npz") as stored:
        return dict(stored)
