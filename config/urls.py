"""Routes that belong to no institution."""

from django.urls import include, path

from config import health

urlpatterns = [
    *health.urlpatterns,
    path("", include("apps.accounts.urls.signin")),
    path("i18n/", include("django.conf.urls.i18n")),
]
