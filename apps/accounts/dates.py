"""Catching a slip in a typed year."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

YEARS = range(1990, 2101)


def validate_year(year: int) -> None:
    if year not in YEARS:
        message = _("Check the year: %(year)04d is not between %(first)d and %(last)d.")
        raise ValidationError(message % {"year": year, "first": YEARS[0], "last": YEARS[-1]})
