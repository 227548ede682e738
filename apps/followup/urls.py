from django.urls import path

from . import views

urlpatterns = [
    path("reports/<uuid:pk>/reply/", views.reply, name="report_reply"),
    path("programmes/actions/new/", views.add_action, name="add_action"),
    path("programmes/actions/<uuid:pk>/", views.change_action, name="change_action"),
]
