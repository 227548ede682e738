"""How figures, scales and codes are written for people, the same on a page and in a workbook."""

from collections.abc import Mapping
from typing import Any

from django.template.defaultfilters import floatformat
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.nlp.review.captions import SENTIMENTS
from apps.surveys.models import Question
from apps.surveys.ratings import span


def figure(value: float | None, places: int = 2) -> str:
    """Rounded half up, as a spreadsheet rounds."""
    return "–" if value is None or value == "" else floatformat(value, f"{places}g")


def percent(share: float | None) -> str:
    return "–" if share is None or share == "" else f"{floatformat(round(100 * share, 9), 0)}%"


def scale(figures: Mapping[str, Any]) -> str:
    return span(figures["first"], figures["points"])


def question(section: Mapping[str, Any]) -> str:
    return section["question"] or _("Other comments")


def counted(number: int, unit: str) -> str:
    """So many students or, where they cannot be told apart, so many comments."""
    if unit == "students":
        return ngettext("%(n)s student", "%(n)s students", number) % {"n": figure(number, 0)}
    return ngettext("%(n)s comment", "%(n)s comments", number) % {"n": figure(number, 0)}


def unit_name(unit: str) -> str:
    return _("Students") if unit == "students" else _("Comments")


def dimension(key: str) -> str:
    names = dict(Question.Dimension.choices) | {"overall": _("Overall rating"), "": _("Other questions")}
    return str(names[key])


def sentiment(key: str) -> str:
    return _("Mixed") if key == "mixed" else str(SENTIMENTS[key])


def after(sentence: str) -> str:
    """What follows a sentence within its comment. One with no closing mark stood on a line of its own."""
    return mark_safe("<br>") if sentence[-1:].isalnum() else " "
