"""Answering a form that could not be saved, so that what was typed into it comes back.

Nothing of it is stored. static/drafts.js holds it in the tab, and puts it back into the form. For a browser without
that script, the answer itself shows the text.
"""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import REASON_NO_CSRF_COOKIE
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from ..open_tabs import SHOWN
from ..views.signin import LoginForm, ways_in

# The field in which the script names the draft that it holds.
DRAFT = "draft"


def came_from(request: HttpRequest, header: str = "Referer") -> str:
    """The page of ours that sent the request, if one did."""
    address = request.headers.get(header, "")
    return address if url_has_allowed_host_and_scheme(address, request.get_host()) else ""


def typed(request: HttpRequest) -> list[str]:
    """The texts of several words in a form. Another site's are not shown, or it could put words on our page."""
    if request.method != "POST" or not came_from(request) or request.content_type == "multipart/form-data":
        return []
    own = (texts for name, texts in request.POST.lists() if "password" not in name and not name.startswith(SHOWN))
    sent = (text for texts in own for text in texts)
    return [text for text in dict.fromkeys(sent) if len(text.split(maxsplit=1)) > 1]


def refused(request: Any, reason: str, *, status: int = 400) -> HttpResponse:
    """Show the reason on the page that the person came from, unless their text would be lost on the way."""
    back, texts = came_from(request) if request.method == "POST" else "", typed(request)
    if back and not request.htmx and (DRAFT in request.POST or not texts):
        messages.error(request, reason)
        return redirect(back)
    return render(request, "refusal.html", {"reason": reason, "typed": texts, "returns_to": back}, status=status)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if reason.startswith(("Origin", "Referer")):
        message = _(
            "That was not done, because it did not come from %(address)s. Open Gnomi there, or tell the operator."
        )
        message %= {"address": settings.SITE_URL}
    elif reason == REASON_NO_CSRF_COOKIE:
        message = _("That was not done, because your browser sent no cookie. Allow Gnomi’s cookies, and try again.")
    else:
        # Logging in changes the token, so this is what the forms of every other open tab meet.
        message = _("That was not done, because the page was opened before your last login. Please try again.")
    return refused(request, message, status=403)


def logged_out(request: Any) -> HttpResponse:
    """The way through the login leads back to the page, never to an address that only takes a form."""
    if request.htmx:
        page = came_from(request, "HX-Current-URL") or reverse("start")
        return HttpResponseClientRedirect(redirect_to_login(page).url)
    if request.method != "POST":
        return redirect_to_login(request.get_full_path())
    page = came_from(request)
    context = {
        "form": LoginForm(request),
        "next": page,
        "returns_to": page,
        "interrupted": True,
        "typed": typed(request),
    }
    response = render(request, "accounts/signin/login.html", context | ways_in(), status=401)
    add_never_cache_headers(response)
    return response
