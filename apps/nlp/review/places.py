"""Keeping a reviewer's filters, search, page and place from one page to the next."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import ngettext

from apps.accounts import kept_query
from apps.accounts.access import TenantRequest
from apps.accounts.errors import Refusal, cleaned
from apps.accounts.submissions import unsaved

from ..models import Sentence
from . import queue
from .forms import Share

View = Callable[..., HttpResponse]


def share_of(request: TenantRequest) -> QuerySet[Sentence]:
    return queue.reviewable(request.access, **cleaned(Share(request.GET)))


def back(request: TenantRequest, route: str = "review", *keys: object) -> HttpResponse:
    """To the list that the reviewer came from, at the same place in it."""
    return redirect(kept_query.address(request.GET, route, *keys, place=None) + _card(request))


def warn_of_decided(request: TenantRequest, count: int) -> None:
    message = ngettext(
        "%(n)d of the sentences was changed or decided after you opened the page, and was left as it is.",
        "%(n)d of the sentences were changed or decided after you opened the page, and were left as they are.",
        count,
    )
    messages.warning(request, message % {"n": count})


def in_place(view: View) -> View:
    """A refused form goes back to its place too."""

    @wraps(view)
    def placed(request: TenantRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except Refusal as refusal:
            response = unsaved.refused(request, str(refusal))
            if "Location" in response:
                response["Location"] += _card(request)
            return response

    return placed


def _card(request: TenantRequest) -> str:
    place = request.POST.get("shown_place", "")
    return f"#card-{place}" if place.isdecimal() else ""
