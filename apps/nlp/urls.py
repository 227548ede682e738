from django.urls import path

from .review import alert_views, improvement_views, label_views, point_views, views

urlpatterns = [
    path("review/", views.listing, name="review"),
    path("review/sentence/<uuid:pk>/", views.decide, name="review_decide"),
    path("review/sentence/<uuid:pk>/labels/", label_views.labels, name="review_labels"),
    path("review/rest/", views.clear_rest, name="review_rest"),
    path("review/step/<uuid:step>/", views.follow_up, name="review_step"),
    path("review/mild/", alert_views.clear_mild, name="review_mild"),
    path("review/sentence/<uuid:pk>/refer/", alert_views.refer, name="review_refer"),
    path("review/referrals/", alert_views.listing, name="referrals"),
    path("review/referrals/<uuid:pk>/", alert_views.outcome, name="referral_outcome"),
    path("review/points/", point_views.listing, name="review_points"),
    path("review/points/<slug:point>/", point_views.sentences, name="review_point"),
    path("review/points/<slug:point>/<uuid:pk>/", point_views.move, name="review_move"),
    path("review/lacking/", point_views.lacking, name="review_lacking"),
    path("review/vocabulary/", improvement_views.words, name="vocabulary"),
    path("review/rerun/", improvement_views.rerun, name="review_rerun"),
    path("review/seeds/", improvement_views.seeds, name="seeds"),
    path("review/learning/", improvement_views.learning, name="learning"),
]
