"""How sure a link is, allowing for all the links that were tried."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

LEVELS = {"clear": 0.01, "likely": 0.05}


def holm(ps: Sequence[float]) -> list[float]:
    """Holm's correction, under which the level is the chance of even one false finding.

    scipy has only Benjamini and Hochberg's rule. Under that, the nearly certain link of tone with ratings would lower
    the bar for the topics.
    """
    order = np.argsort(ps)
    corrected = np.empty(len(ps))
    corrected[order] = np.maximum.accumulate(np.asarray(ps)[order] * np.arange(len(ps), 0, -1))
    return [min(float(p), 1.0) for p in corrected]


def judged(findings: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Each finding's `certainty`, lowered to what its corrected p allows. Doing this twice changes nothing."""
    ps = holm([finding["plain_p"] for finding in findings])
    return [
        {**finding, "corrected_p": p, "certainty": _allowed(finding["certainty"], p)}
        for finding, p in zip(findings, ps, strict=True)
    ]


def _allowed(certainty: str, p: float) -> str:
    if p < LEVELS["clear"]:
        return certainty
    return "likely" if certainty in LEVELS and p < LEVELS["likely"] else "unclear"
