from django.urls import path

from ..views import review, tuning

urlpatterns = [
    path("review/", review.listing, name="review"),
    path("review/sentence/<uuid:pk>/", review.decide, name="review_decide"),
    path("review/sentence/<uuid:pk>/labels/", review.labels, name="review_labels"),
    path("review/rest/", review.clear_rest, name="review_rest"),
    path("review/step/<uuid:step>/", review.follow_up, name="review_step"),
    path("review/vocabulary/", tuning.words, name="vocabulary"),
    path("review/rerun/", tuning.rerun, name="review_rerun"),
    path("review/seeds/", tuning.seeds, name="seeds"),
    path("review/learning/", tuning.learning, name="learning"),
]
