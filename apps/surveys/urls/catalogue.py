from django.urls import URLPattern, path

from ..api import catalogue as api

urlpatterns: list[URLPattern] = []
api_urlpatterns = [
    path("schools/", api.Schools.as_view(), name="api_schools"),
    path("programmes/", api.Programmes.as_view(), name="api_programmes"),
    path("modules/", api.Modules.as_view(), name="api_modules"),
    path("terms/", api.Terms.as_view(), name="api_terms"),
    path("offerings/", api.Offerings.as_view(), name="api_offerings"),
    path("classes/", api.Classes.as_view(), name="api_classes"),
    path("tutors/", api.Tutors.as_view(), name="api_tutors"),
    path("questionnaires/", api.Questionnaires.as_view(), name="api_questionnaires"),
    path("schema/", api.Schema.as_view(), name="api_schema"),
]
