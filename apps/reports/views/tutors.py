"""Where a tutor lands, and their history."""

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from apps.accounts import audit
from apps.accounts.access import TenantRequest, requires
from apps.accounts.models import Role
from apps.surveys.models import Tutor

from .. import own_results, pdf, reading, spreadsheets
from ..presenting import page
from ..presenting.beside import beside
from ..templatetags.reporting import dimension


@requires(Role.TUTOR)
def my_modules(request: TenantRequest) -> HttpResponse:
    return render(request, "reports/my_modules.html", {"entries": own_results.entries(request.access)})


@requires(Role.TUTOR)
def history(request: TenantRequest) -> HttpResponse:
    return render(request, "reports/history.html", own_results.history(request.access))


@requires(Role.TUTOR)
def portfolio(request: TenantRequest) -> HttpResponse:
    past = own_results.history(request.access)
    opened = (reading.open_report(request.access, row["pk"]) for row in reversed(past["rows"]))
    reports = [page.context(report.document, request.institution, beside(report)) for report in opened]
    tutor = Tutor.objects.filter(user=request.user).first() or request.user
    context = past | {"tutor": tutor, "reports": reports, "stylesheets": ["report.css"]}
    audit.record(request.user, "export.portfolio")
    return pdf.response(pdf.render("reports/portfolio.html", context), _("Teaching portfolio"))


@requires(Role.TUTOR)
def history_spreadsheet(request: TenantRequest) -> HttpResponse:
    figures = [_("Dimension"), _("Points on the scale"), _("Answers"), _("Mean"), _("Standard deviation")]
    rows = [[pgettext("semester", "Term"), _("Class"), _("Responses"), *figures]]
    for row in own_results.history(request.access)["rows"]:
        for (key, points), total in row["figures"].items():
            numbers = [points, total["n"], total["mean"], total["sd"]]
            rows.append([row["term"], row["title"], row["responses"], dimension(key), *numbers])
    audit.record(request.user, "export.history")
    return spreadsheets.response({_("My history"): rows}, _("My history"))
