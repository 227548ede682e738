"""Routes that belong to no institution."""

from django.urls import include, path

from apps.accounts.urls import public_urlpatterns
from apps.operations import health

urlpatterns = [
    *health.urlpatterns,
    *public_urlpatterns,
    path("i18n/", include("django.conf.urls.i18n")),
]
