"""An institution's routes: pages under /<institution>/ and the API under /api/v1/<institution>/."""

from importlib import import_module

from django.urls import path

from config import admin, navigation

APPS = ("accounts", "jobs", "surveys", "nlp", "reports", "studies", "followup", "privacy")
_modules = [import_module(f"apps.{app}.urls") for app in APPS]

urlpatterns = [
    path("", navigation.home, name="home"),
    path("admin/", admin.site.urls),
    *(route for module in _modules for route in getattr(module, "urlpatterns", ())),
]
api_urlpatterns = [route for module in _modules for route in getattr(module, "api_urlpatterns", ())]
