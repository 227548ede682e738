from django.urls import path

from .review import improvement_views, views

urlpatterns = [
    path("review/", views.listing, name="review"),
    path("review/sentence/<uuid:pk>/", views.decide, name="review_decide"),
    path("review/sentence/<uuid:pk>/labels/", views.labels, name="review_labels"),
    path("review/rest/", views.clear_rest, name="review_rest"),
    path("review/step/<uuid:step>/", views.follow_up, name="review_step"),
    path("review/vocabulary/", improvement_views.words, name="vocabulary"),
    path("review/rerun/", improvement_views.rerun, name="review_rerun"),
    path("review/seeds/", improvement_views.seeds, name="seeds"),
    path("review/learning/", improvement_views.learning, name="learning"),
]
