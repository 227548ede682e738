"""The institution's own limits. A module that passes one is listed, however sure its figures are."""

from collections.abc import Iterator

from apps.accounts.models import Institution

from ..documents.material import Document
from .chance import Estimate
from .measures import Rated
from .results import Coverage
from .verdicts import Change

# The limits are given on a scale of 1 to 5.
STEPS = 4


def of(institution: Institution) -> Document:
    rate = institution.attention_rate
    return {"mean": institution.attention_mean, "fall": institution.attention_fall, "rate": rate and rate / 100}


def _reason(kind: str, measure: str, value: float, reference: float, limit: float) -> Document:
    return {"kind": kind, "measure": measure, "sure": False, "value": value, "reference": reference, "limit": limit}


def by_rating(limits: Document, measure: Rated, estimate: Estimate | None, change: Change | None) -> Iterator[Document]:
    """A figure is judged as it is printed."""
    stretch = (measure.points - 1) / STEPS
    if limits["fall"] and change and round(-change.difference, 2) >= (fall := round(limits["fall"] * stretch, 2)):
        yield _reason("fell", measure.label, change.after.value, change.before.value, fall)
    least = round(measure.first + ((limits["mean"] or 1) - 1) * stretch, 2)
    if estimate and round(estimate.value, 2) < least:
        yield _reason("under", measure.label, estimate.value, least, least)


def by_rate(limits: Document, coverage: Coverage) -> Iterator[Document]:
    if limits["rate"] and coverage.rate is not None and round(coverage.rate, 2) < limits["rate"]:
        yield _reason("rate", "", coverage.rate, limits["rate"], limits["rate"])
