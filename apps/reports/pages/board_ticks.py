"""Taking the board's ticks to its next page. They are too many for an address, so that names them in the session."""

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from apps.accounts.digests import digest

NAME = "ticks"
# Enough for the Back button and a few tabs.
MOST_KEPT = 8


def keep(request: HttpRequest, ticks: list[str]) -> str:
    """Returns the name under which the next page's query recalls them."""
    if not ticks:
        return ""
    name = digest(sorted(ticks))
    others = [entry for entry in request.session.get(NAME, []) if entry[0] != name]
    request.session[NAME] = [*others, [name, ticks]][-MOST_KEPT:]
    return name


def recalled(request: HttpRequest) -> set[str]:
    name, kept = request.GET.get(NAME), dict(request.session.get(NAME, []))
    if name and name not in kept:
        messages.warning(request, _("Your earlier ticks are no longer kept. Check which offerings are ticked."))
    return set(kept.get(name, ()))
