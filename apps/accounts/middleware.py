"""Every request's way into its institution: scope, membership, language and time zone."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import set_urlconf
from django.utils import timezone, translation
from django.utils.cache import add_never_cache_headers

from .access import access_for
from .lockout import TooManyAttempts
from .models import Institution, within
from .models.institutions import RESERVED_SLUGS
from .routes import routes
from .submissions.unsaved import logged_out
from .views.shut import shut_out


def _asks_for_a_language(request: HttpRequest) -> bool:
    asked = f"{request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, '')},{request.headers.get('Accept-Language', '')}"
    return any(wish.strip()[:2].lower() in dict(settings.LANGUAGES) for wish in asked.split(","))


class InstitutionMiddleware:
    """Takes the tenant from the URL, and lets only its members through to its pages.

    The API authenticates later, by token, and `HasRole` makes the same check there.
    """

    def __init__(self, get_response: Callable[[Any], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponse:
        is_api = request.path_info.startswith("/api/v1/")
        slug = request.path_info.split("/")[3 if is_api else 1]
        known = slug and slug not in RESERVED_SLUGS and slug.isascii() and slug.isprintable()
        institution = Institution.objects.filter(slug=slug).first() if known else None
        with within(institution):
            if institution is None:
                return self.get_response(request)
            respond = self.get_response
            if not is_api:
                if not request.user.is_authenticated:
                    return logged_out(request)
                access = access_for(request.user)
                if access.roles:
                    request.access = access
                elif access.suspended:
                    respond = shut_out
                else:
                    raise Http404
            request.institution = institution
            if not _asks_for_a_language(request):
                translation.activate(institution.language)
            request.urlconf = routes(slug)
            set_urlconf(request.urlconf)
            with timezone.override(institution.time_zone):
                response = respond(request)
        add_never_cache_headers(response)
        return response

    def process_exception(self, request: Any, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, TooManyAttempts):
            return render(request, settings.AXES_LOCKOUT_TEMPLATE, status=429)
        return None
