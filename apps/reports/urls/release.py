from django.urls import path

from ..views import checking, release

urlpatterns = [
    path("release/", release.board, name="release"),
    path("release/term/<uuid:pk>/", release.board, name="release_term"),
    path("release/term/<uuid:pk>/change/", release.change_term, name="release_change_term"),
    path("release/offering/<uuid:pk>/", release.offering, name="release_offering"),
    path("release/offering/<uuid:pk>/change/", release.change_offering, name="release_change_offering"),
    path("release/complaints/", checking.complaints, name="complaints"),
    path("release/complaints/<uuid:pk>/", checking.settle, name="settle_complaint"),
    path("reports/<uuid:pk>/written/", checking.writings, name="report_writings"),
]
