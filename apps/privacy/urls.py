from django.urls import path

from . import views

urlpatterns = [
    path("privacy/", views.start, name="privacy"),
    path("privacy/retention/", views.keep_for, name="privacy_retention"),
    path("privacy/name/", views.find_name, name="privacy_name"),
    path("privacy/name/erase/", views.erase_name, name="privacy_erase"),
    path("privacy/tutor/", views.gather, name="privacy_tutor"),
]
