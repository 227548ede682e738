from django.urls import path

from . import api, downloads
from .comparisons.kinds import KINDS
from .pages import (
    comment_complaints,
    my_modules,
    overview,
    programmes,
    release_actions,
    release_board,
    reports,
    written_summaries,
)

urlpatterns = [
    path("release/", release_board.board, name="release"),
    path("release/term/<uuid:pk>/", release_board.board, name="release_term"),
    path("release/term/<uuid:pk>/change/", release_actions.change_term, name="release_change_term"),
    path("release/offering/<uuid:pk>/", release_board.offering, name="release_offering"),
    path("release/offering/<uuid:pk>/change/", release_actions.change_offering, name="release_change_offering"),
    path("release/complaints/", comment_complaints.listing, name="complaints"),
    path("release/complaints/<uuid:pk>/", comment_complaints.settle, name="settle_complaint"),
    path("reports/written/", written_summaries.listing, name="written_summaries"),
    path("reports/<uuid:pk>/written/", written_summaries.writings, name="report_writings"),
    path("mine/", my_modules.my_modules, name="my_modules"),
    path("mine/history/", my_modules.my_history, name="my_history"),
    path("mine/history/xlsx/", downloads.history_spreadsheet, name="my_history_spreadsheet"),
    path("mine/portfolio/", downloads.portfolio, name="my_portfolio"),
    path("reports/", reports.listing, name="reports"),
    path("reports/term/<uuid:pk>/zip/", downloads.term_zip, name="term_zip"),
    path("reports/<uuid:pk>/", reports.report, name="report"),
    path("reports/<uuid:pk>/comments/", reports.comments, name="report_comments"),
    path("reports/<uuid:pk>/comments/<int:ref>/", comment_complaints.complain, name="report_complain"),
    path("reports/<uuid:pk>/comments/<int:ref>/dispute/", comment_complaints.dispute, name="report_dispute"),
    path("reports/<uuid:pk>/pdf/", downloads.report_file, {"extension": "pdf"}, name="report_pdf"),
    path("reports/<uuid:pk>/xlsx/", downloads.report_file, {"extension": "xlsx"}, name="report_spreadsheet"),
    path("overview/", overview.overview, name="overview"),
    path("overview/jobs/", overview.jobs, name="overview_jobs"),
    path("overview/jobs/<uuid:pk>/", overview.change_job, name="change_job"),
    path("overview/rerun/", overview.rerun, name="rerun_stale"),
    path("programmes/", programmes.programmes, name="programmes"),
    *(
        path(f"programmes/{key.replace('_', '-')}/", programmes.comparison, {"kind": key}, name=kind.route)
        for key, kind in KINDS.items()
    ),
]

api_urlpatterns = [
    path("reports/", api.ReportList.as_view(), name="api_reports"),
    path("reports/<uuid:pk>/", api.ReportDetail.as_view(), name="api_report"),
    path("reports/<uuid:pk>/pdf/", api.ReportPdf.as_view(), name="api_report_pdf"),
    path("reports/<uuid:pk>/xlsx/", api.ReportSpreadsheet.as_view(), name="api_report_spreadsheet"),
    path("comparisons/", api.ComparisonDetail.as_view(), name="api_comparisons"),
]
