from django.urls import path
from rest_framework.routers import SimpleRouter

from apps.nlp.models.studies import DriverAnalysis, TopicStudy
from apps.reports.studies import api, coding_views, driver_views, running_views, topic_views

_STUDY, _DRIVERS = {"kind": TopicStudy}, {"kind": DriverAnalysis}

urlpatterns = [
    path("studies/", topic_views.studies, name="studies"),
    path("studies/new/", topic_views.new, name="new_study"),
    path("studies/frozen/<uuid:pk>/discard/", topic_views.discard, name="discard_frozen"),
    path("studies/<uuid:pk>/", topic_views.study, name="study"),
    path("studies/<uuid:pk>/pdf/", topic_views.pdf, name="study_pdf"),
    path("studies/<uuid:pk>/progress/", running_views.progress, _STUDY, name="study_progress"),
    path("studies/<uuid:pk>/act/", running_views.act, _STUDY, name="study_act"),
    path("studies/<uuid:pk>/<slug:audience>/change/", topic_views.change, name="study_change"),
    path("studies/<uuid:pk>/<slug:audience>/phrases/<uuid:key>/", topic_views.phrase, name="study_phrase"),
    path("studies/<uuid:pk>/<slug:audience>/labelling/", coding_views.labelling, name="study_labelling"),
    path("studies/<uuid:pk>/<slug:audience>/coding/", coding_views.code, name="study_coding"),
    path("drivers/", driver_views.analyses, name="drivers"),
    path("drivers/new/", driver_views.new, name="new_drivers"),
    path("drivers/<uuid:pk>/", driver_views.analysis, name="driver_analysis"),
    path("drivers/<uuid:pk>/pdf/", driver_views.pdf, name="drivers_pdf"),
    path("drivers/<uuid:pk>/progress/", running_views.progress, _DRIVERS, name="drivers_progress"),
    path("drivers/<uuid:pk>/act/", running_views.act, _DRIVERS, name="drivers_act"),
]

_router = SimpleRouter(use_regex_path=False)
_router.register("studies", api.TopicStudies, basename="api_study")
_router.register("drivers", api.Drivers, basename="api_drivers")
api_urlpatterns = _router.urls
