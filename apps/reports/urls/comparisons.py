from django.urls import path

from ..api import comparisons as api
from ..comparing.documents import KINDS
from ..views import actions, comparisons, overview

urlpatterns = [
    path("overview/", overview.overview, name="overview"),
    path("overview/jobs/", overview.jobs, name="overview_jobs"),
    path("overview/jobs/<uuid:pk>/", overview.change_job, name="change_job"),
    path("overview/rerun/", comparisons.rerun, name="rerun_stale"),
    path("programmes/", comparisons.programmes, name="programmes"),
    path("programmes/actions/new/", actions.add, name="add_action"),
    path("programmes/actions/<uuid:pk>/", actions.change, name="change_action"),
    *(
        path(f"programmes/{key.replace('_', '-')}/", comparisons.comparison, {"kind": key}, name=kind.route)
        for key, kind in KINDS.items()
    ),
]

api_urlpatterns = [path("comparisons/", api.ComparisonDetail.as_view(), name="api_comparisons")]
