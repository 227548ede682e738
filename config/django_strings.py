"""Strings of Django's that Gnomi's pages show, and that Django's Greek or Italian catalogue lacks.

Nothing imports this. Marking them here puts them in Gnomi's catalogues, which are read first.
"""

from django.utils.translation import gettext_lazy, ngettext_lazy

STRINGS = [
    gettext_lazy("Add link"),
    gettext_lazy("Change or view list link"),
    gettext_lazy("Constraint “%(name)s” is violated."),
    gettext_lazy("Error:"),
    gettext_lazy("Hide counts"),
    gettext_lazy("Model name"),
    gettext_lazy("Select all objects on this page for an action"),
    gettext_lazy("Select this object for an action - {}"),
    gettext_lazy("Show counts"),
    gettext_lazy("Skip to main content"),
    gettext_lazy("View selected %(model)s"),
    ngettext_lazy(
        "This password is too short. It must contain at least %d character.",
        "This password is too short. It must contain at least %d characters.",
    ),
]
