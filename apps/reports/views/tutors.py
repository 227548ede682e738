"""Where a tutor lands, and their history."""

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from apps.accounts import downloads
from apps.accounts.access import TenantRequest, requires
from apps.accounts.models import Role
from apps.surveys.models import Tutor

from .. import own_results, pdf, reading, spreadsheets
from ..presenting import page
from ..presenting.beside import beside
from ..templatetags.reporting import dimension, scale


@requires(Role.TUTOR)
def my_modules(request: TenantRequest) -> HttpResponse:
    return render(request, "reports/my_modules.html", {"entries": own_results.entries(request.access)})


@requires(Role.TUTOR)
def history(request: TenantRequest) -> HttpResponse:
    return render(request, "reports/history.html", own_results.history(request.access))


@requires(Role.TUTOR)
def portfolio(request: TenantRequest) -> HttpResponseBase:
    past = own_results.history(request.access)
    opened = (reading.open_report(request.access, row["pk"]) for row in reversed(past["rows"]))
    reports = [page.context(report.document, request.institution, beside(report)) for report in opened]
    tutor = Tutor.objects.filter(user=request.user).first() or request.user
    context = past | {"tutor": tutor, "reports": reports, "stylesheets": ["report.css"]}
    file = downloads.File(_("Teaching portfolio"), "pdf", pdf.render("reports/portfolio.html", context))
    return downloads.send(request.access, file, "export.portfolio")


@requires(Role.TUTOR)
def history_spreadsheet(request: TenantRequest) -> HttpResponseBase:
    figures = [_("Dimension"), _("Points on the scale"), _("Answers"), _("Mean"), _("Standard deviation"), _("Scale")]
    rows = [[pgettext("semester", "Term"), _("Class"), _("Responses"), *figures]]
    for row in own_results.history(request.access)["rows"]:
        for total in row["figures"].values():
            numbers = [total["points"], total["n"], total["mean"], total["sd"], scale(total)]
            rows.append([row["term"], row["title"], row["responses"], dimension(total["key"]), *numbers])
    file = downloads.File(_("My history"), "xlsx", spreadsheets.workbook({_("My history"): rows}))
    return downloads.send(request.access, file, "export.history")
