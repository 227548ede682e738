"""Putting masks in place of findings, as a reviewer has amended them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..records import Finding, Override

MASKS = {
    "el": {"tutor": "[διδάσκων]", "name": "[όνομα]", "contact": "[στοιχεία]"},
    "en": {"tutor": "[tutor]", "name": "[name]", "contact": "[contact]"},
    "es": {"tutor": "[docente]", "name": "[nombre]", "contact": "[contacto]"},
    "it": {"tutor": "[docente]", "name": "[nome]", "contact": "[contatto]"},
}
MASK = re.compile("|".join(re.escape(mask) for masks in MASKS.values() for mask in masks.values()))
_RANK = {"name": 0, "tutor": 1, "contact": 2}


def masks_in(language: str) -> dict[str, str]:
    return MASKS.get(language, MASKS["en"])


def join(first: Finding, second: Finding) -> Finding:
    """One finding over both, described by the one that says more."""
    lead = max(first, second, key=lambda finding: (_RANK[finding.kind], not finding.doubtful, finding.score))
    shared = set(first.people) & set(second.people)
    return replace(
        lead,
        start=min(first.start, second.start),
        end=max(first.end, second.end),
        doubtful=first.doubtful and second.doubtful,
        people=tuple(sorted(shared or {*first.people, *second.people})),
    )


def merge(findings: Iterable[Finding]) -> list[Finding]:
    """The findings in order, with those that overlap joined."""
    merged: list[Finding] = []
    for finding in sorted(findings, key=lambda finding: (finding.start, finding.end)):
        if merged and finding.start < merged[-1].end:
            merged[-1] = join(merged[-1], finding)
        else:
            merged.append(finding)
    return merged


def _outside(finding: Finding, start: int, end: int) -> list[Finding]:
    pieces = ((finding.start, min(finding.end, start)), (max(finding.start, end), finding.end))
    return [replace(finding, start=left, end=right) for left, right in pieces if left < right]


def apply_overrides(
    findings: Sequence[Finding], overrides: Iterable[Override], offset: int, length: int
) -> list[Finding]:
    """Amend the findings of the sentence at `offset` in its answer. Of two decisions on one span the later holds.

    Unmasking frees only the characters chosen. Masking a doubtful finding settles it.
    """
    amended = list(findings)
    for override in overrides:
        start, end = max(override.start - offset, 0), min(override.end - offset, length)
        if start >= end:
            continue
        if override.mask:
            amended = merge([*amended, Finding(start, end, "name", "reviewer", 1.0, "masked by a reviewer")])
        else:
            amended = [piece for finding in amended for piece in _outside(finding, start, end)]
    return amended


def mask(text: str, findings: Iterable[Finding], language: str) -> str:
    """The text with a mask for each finding. Languages without masks of their own take the English ones."""
    masks = masks_in(language)
    pieces, place = [], 0
    for finding in merge(findings):
        # What a reviewer's unmasking leaves of a full name may begin or end with a space, or be one.
        span = text[finding.start : finding.end]
        pieces += [
            text[place : finding.start],
            span.replace(span.strip(), masks[finding.kind]) if span.strip() else span,
        ]
        place = finding.end
    return "".join(pieces) + text[place:]
