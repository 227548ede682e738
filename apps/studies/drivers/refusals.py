"""Why an analysis of satisfaction could not be made: the limit that was missed, its figure, and what would help."""

from collections.abc import Iterator, Mapping

from django.utils.functional import lazy
from django.utils.translation import gettext as _

from apps.accounts.errors import Refusal
from apps.nlp.engine.drivers.pls import NotEstimable
from apps.nlp.engine.drivers.satisfaction import (
    CLASSES_A_PREDICTOR,
    LEAST_CLASSES,
    LEAST_TOPIC_CLASSES,
    RareTopics,
    TooAlike,
    TooFewClasses,
)
from apps.surveys import gate

from ..models import DriverAnalysis
from . import part_names
from .selection import LEAST_RATINGS, LEAST_SENTENCES


def refusal(error: NotEstimable, analysis: DriverAnalysis, left_out: Mapping[str, int]) -> Refusal:
    """It is worded once its reader's language is known."""
    return Refusal(lazy(_reason, str)(error, analysis, left_out))


def _reason(error: NotEstimable, analysis: DriverAnalysis, left_out: Mapping[str, int]) -> str:
    if isinstance(error, TooFewClasses):
        return " ".join([*_too_few(error, analysis, left_out), *_more_classes(analysis)])
    if isinstance(error, RareTopics):
        called = part_names.called(analysis.options)
        counts = ", ".join(f"{called[key]}: {classes}" for key, classes in error.classes.items())
        if error.reference:
            message = _(
                "The reference topic must come up in %(least)d classes, and it comes up in fewer (%(counts)s). "
                "Start an analysis with another reference topic."
            )
        else:
            message = _(
                "A topic must come up in %(least)d classes to be compared, and each of these comes up in fewer "
                "(%(counts)s). Start an analysis with other topics."
            )
        return message % {"least": LEAST_TOPIC_CLASSES, "counts": counts}
    if isinstance(error, TooAlike):
        message = _(
            "These classes are too alike in “%(measure)s”: %(found)d differ from the commonest value, and it takes "
            "%(least)d."
        )
        figures = {"measure": part_names.NAMES[error.measure], "found": error.differing, "least": LEAST_TOPIC_CLASSES}
        return " ".join([message % figures, *_more_classes(analysis)])
    message = _(
        "There are enough classes, but the model could not be fitted to them. Start an analysis with other topics or "
        "another weighting scheme. For specialists: %(reason)s"
    )
    return message % {"reason": error}


def _too_few(error: TooFewClasses, analysis: DriverAnalysis, left_out: Mapping[str, int]) -> Iterator[str]:
    yield _(
        "There are too few classes: %(found)d have both ratings and comments, and this analysis needs %(needed)d. "
        "With fewer, chance alone would look like a finding."
    ) % {"found": error.found, "needed": error.needed}
    if error.needed > LEAST_CLASSES:
        message = _("It needs %(each)d for each of its %(topics)d topics, so fewer topics would do.")
        yield message % {"each": CLASSES_A_PREDICTOR, "topics": error.needed // CLASSES_A_PREDICTOR}
    reasons = {
        "small": (_("Left out with fewer than %(least)d responses: %(number)d."), analysis.institution.threshold),
        "unrated": (_("Left out with fewer than %(least)d answers to the chosen rating: %(number)d."), LEAST_RATINGS),
        "silent": (_("Left out with fewer than %(least)d cleared sentences: %(number)d."), LEAST_SENTENCES),
    }
    for key, (message, least) in reasons.items():
        if left_out[key]:
            yield message % {"least": least, "number": left_out[key]}
    if left_out["unrated"] and analysis.options["rating"] == "overall":
        yield _("An analysis of all ratings, in place of the overall one, may have more classes.")
    if analysis.audience == gate.Audience.DIRECTOR:
        yield _("Only released results count.")


def _more_classes(analysis: DriverAnalysis) -> Iterator[str]:
    if analysis.options["years"]:
        yield _("An analysis of more years may have enough.")
    if analysis.programme_id and analysis.audience == gate.Audience.UNIT:
        yield _("An analysis of the whole institution may have enough.")
