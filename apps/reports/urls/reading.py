from django.urls import path

from ..api import reports as api
from ..views import reports, tutors

urlpatterns = [
    path("mine/", tutors.my_modules, name="my_modules"),
    path("mine/history/", tutors.history, name="my_history"),
    path("mine/history/xlsx/", tutors.history_spreadsheet, name="my_history_spreadsheet"),
    path("mine/portfolio/", tutors.portfolio, name="my_portfolio"),
    path("reports/", reports.listing, name="reports"),
    path("reports/term/<uuid:pk>/zip/", reports.term_zip, name="term_zip"),
    path("reports/<uuid:pk>/", reports.report, name="report"),
    path("reports/<uuid:pk>/comments/", reports.comments, name="report_comments"),
    path("reports/<uuid:pk>/comments/<int:ref>/", reports.complain, name="report_complain"),
    path("reports/<uuid:pk>/reply/", reports.reply, name="report_reply"),
    path("reports/<uuid:pk>/pdf/", reports.as_pdf, name="report_pdf"),
    path("reports/<uuid:pk>/xlsx/", reports.as_spreadsheet, name="report_spreadsheet"),
]

api_urlpatterns = [
    path("reports/", api.ReportList.as_view(), name="api_reports"),
    path("reports/<uuid:pk>/", api.ReportDetail.as_view(), name="api_report"),
    path("reports/<uuid:pk>/pdf/", api.ReportPdf.as_view(), name="api_report_pdf"),
    path("reports/<uuid:pk>/xlsx/", api.ReportSpreadsheet.as_view(), name="api_report_spreadsheet"),
]
