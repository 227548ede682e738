"""Every form's way to its view, and what the page is told afterwards."""

import re
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.messages.storage.fallback import FallbackStorage
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.text import normalize_newlines
from django.utils.translation import gettext as _

from ..errors import Refusal
from . import unsaved
from .once import Turn

DRAFT_NAME = re.compile(r"[0-9a-f]{16}")
# The next page in the tab reads the cookie and deletes it. After a download, that page may be long in coming.
SAVED_COOKIE_SECONDS = 3600


class Messages(FallbackStorage):
    """Notes on the request that a view answered with an error, which its redirect does not show."""

    def add(self, level: int, message: Any, extra_tags: Any = "") -> None:
        if level >= messages.ERROR:
            self.request.error_was_said = True  # type: ignore[attr-defined]
        super().add(level, message, extra_tags)


class SubmissionMiddleware:
    def __init__(self, get_response: Callable[[Any], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponse:
        response = self.get_response(request)
        if response.status_code == 405 and request.method == "GET" and not response.content:
            reason = _("This address only receives a form, and nothing was done. Go back to the page that has it.")
            response.content = render(request, "refusal.html", {"reason": reason}).content
        if _is_a_members_form(request):
            accepted = response.status_code < 400 and not getattr(request, "error_was_said", False)
            if turn := getattr(request, "turn", None):
                turn.end(response.get("Location", "") if accepted else "")
            if accepted and DRAFT_NAME.fullmatch(draft := request.POST.get(unsaved.DRAFT, "")):
                response.set_cookie(f"saved-{draft}", "1", SAVED_COOKIE_SECONDS, samesite="Strict")
        return response

    def process_view(self, request: Any, *view: Any) -> HttpResponse | None:
        if not _is_a_members_form(request):
            return None
        # A browser counts a line break as one character, and sends two.
        request.POST = request.POST.copy()
        for name, texts in request.POST.lists():
            request.POST.setlist(name, list(map(normalize_newlines, texts)))
        if "csrfmiddlewaretoken" not in request.POST:
            return None
        turn = Turn(request)
        try:
            twins_answer = turn.take()
        except Refusal as refusal:
            return unsaved.refused(request, str(refusal))
        request.turn = None if twins_answer else turn
        return twins_answer

    def process_exception(self, request: Any, exception: Exception) -> HttpResponse | None:
        return unsaved.refused(request, str(exception)) if isinstance(exception, Refusal) else None


def _is_a_members_form(request: Any) -> bool:
    return request.method == "POST" and hasattr(request, "access") and not request.path_info.startswith("/api/")
