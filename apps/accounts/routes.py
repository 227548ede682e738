"""Each institution has its own URL configuration, so `reverse` and Django's admin need not know of tenants."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from typing import Any

from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path, reverse

from .models import Institution


@dataclass(frozen=True)
class Routes:
    slug: str

    @cached_property
    def urlpatterns(self) -> list[URLPattern | URLResolver]:
        tenant = import_module(settings.TENANT_URLCONF)
        return [
            *import_module(settings.ROOT_URLCONF).urlpatterns,
            path(f"api/v1/{self.slug}/", include(tenant.api_urlpatterns)),
            path(f"{self.slug}/", include(tenant.urlpatterns)),
        ]


@cache
def routes(slug: str) -> Any:
    return Routes(slug)


def url_for(institution: Institution, name: str, *args: object) -> str:
    """The path of one of an institution's routes, for use outside its requests."""
    return reverse(name, urlconf=routes(institution.slug), args=args)
