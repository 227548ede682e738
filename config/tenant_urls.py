"""An institution's routes: pages under /<institution>/ and the API under /api/v1/<institution>/."""

from django.urls import path

from apps.accounts.urls import members
from apps.jobs import api as jobs
from apps.nlp.urls import review
from apps.reports.urls import comparisons, reading, release, studies
from apps.surveys.urls import catalogue, imports
from config import admin, home
from config.privacy import views as privacy

_MODULES = (members, catalogue, imports, review, release, reading, comparisons, studies, privacy, admin)

urlpatterns = [path("", home.home, name="home"), *(route for module in _MODULES for route in module.urlpatterns)]
api_urlpatterns = [route for module in (*_MODULES, jobs) for route in getattr(module, "api_urlpatterns", ())]
