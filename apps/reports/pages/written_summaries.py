"""The page on which the unit checks what a language model wrote."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.accounts.access import TenantRequest, requires
from apps.accounts.models import Role

from ..access import open_report
from ..written import acceptance
from ..written.sources import texts_of

FAILURES = {
    "timeout": gettext_lazy("The language model did not answer in time."),
    "unreachable": gettext_lazy("The language model's server could not be reached."),
    "rate_limit": gettext_lazy("The language model's server is over its rate limit or quota."),
    "key": gettext_lazy("The language model's server did not accept the key."),
    "context": gettext_lazy("The language model's context window is too small."),
    "unsupported": gettext_lazy("The comments supported none of the language model's statements."),
    "not_permitted": gettext_lazy("The operator no longer permits this language model."),
}
OTHER_FAILURE = gettext_lazy("The language model's server refused the request, or its reply could not be used.")


@requires(Role.UNIT)
def writings(request: TenantRequest, pk: UUID) -> HttpResponse:
    report = open_report(request.access, pk)
    found = acceptance.writings_of(request.access, report)
    if request.method == "POST":
        writing = next((writing for _question, writing in found if writing.key == request.POST.get("key")), None)
        if writing is None:
            raise Http404
        action, texts = request.POST.get("action", ""), request.POST.getlist("text")
        acceptance.decide(request.access, writing=writing, action=action, texts=texts)
        if action == "accept" and report.offering and report.offering.approved_at:
            messages.success(request, _("Saved. Readers get new text once you approve the offering again."))
        else:
            messages.success(request, _("Saved. The reports will follow in a moment."))
        return redirect("report_writings", pk)
    rows = []
    for question, writing in found:
        said = texts_of(writing) or {}
        statements = [s | {"sources": [said.get(key) for key in s["sentences"]]} for s in writing.statements]
        failure = FAILURES.get(writing.failure, OTHER_FAILURE)
        rows.append({"question": question, "writing": writing, "statements": statements, "failure": failure})
    alike = {name: getattr(report, f"{name}_id") for name in ("term", "programme", "offering", "class_group")}
    others = [other for other in acceptance.unaccepted(request.access, **alike) if other.pk != report.pk]
    return render(
        request, "reports/release/written_summaries.html", {"report": report, "rows": rows, "unaccepted": others}
    )
