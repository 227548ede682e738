from django.urls import path

from . import api

api_urlpatterns = [
    path("jobs/", api.JobList.as_view(), name="api_jobs"),
    path("jobs/<uuid:pk>/", api.JobDetail.as_view(), name="api_job"),
]
