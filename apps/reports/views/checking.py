"""What the unit checks in finished reports: comments that readers complained of, and a language model's text."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from apps.accounts.access import TenantRequest, requires
from apps.accounts.models import Role
from apps.nlp.models import Sentence

from .. import feedback, reading
from ..written import editing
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
def complaints(request: TenantRequest) -> HttpResponse:
    sentences = Prefetch("answer__sentences", Sentence.objects.defer("reading", "vector"))
    offering = "answer__response__class_group__offering"
    found = feedback.open_complaints(request.access).select_related("user", f"{offering}__module", f"{offering}__term")
    page = Paginator(found.prefetch_related(sentences).order_by("created_at"), 25).get_page(request.GET.get("page"))
    rows = [(complaint, feedback.sentences_of(complaint)) for complaint in page]
    return render(request, "release/complaints.html", {"page": page, "rows": rows})


@requires(Role.UNIT)
@require_POST
def settle(request: TenantRequest, pk: UUID) -> HttpResponse:
    complaint = get_object_or_404(feedback.open_complaints(request.access), pk=pk)
    ticked = request.POST.getlist("sentence") if request.POST.get("action") == "withhold" else []
    chosen = [sentence for sentence in feedback.sentences_of(complaint) if str(sentence.pk) in ticked]
    feedback.settle(request.access, complaint=complaint, withhold=chosen)
    messages.success(request, _("It is withheld from every report.") if chosen else _("The comment stays as it is."))
    return redirect("complaints")


@requires(Role.UNIT)
def writings(request: TenantRequest, pk: UUID) -> HttpResponse:
    report = reading.open_report(request.access, pk)
    found = editing.writings_of(request.access, report)
    if request.method == "POST":
        writing = next((writing for _question, writing in found if writing.key == request.POST.get("key")), None)
        if writing is None:
            raise Http404
        action, texts = request.POST.get("action", ""), request.POST.getlist("text")
        editing.decide(request.access, writing=writing, action=action, texts=texts)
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
    others = [other for other in editing.unaccepted(request.access, **alike) if other.pk != report.pk]
    return render(request, "release/writings.html", {"report": report, "rows": rows, "unaccepted": others})
