"""The form on which a reader complains of a comment, and the unit's list of complaints."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.access import TenantRequest, requires
from apps.accounts.models import Role
from apps.nlp.models import Sentence

from .. import complaints
from ..access import READERS, open_report
from ..models import Complaint


@requires(Role.UNIT)
def listing(request: TenantRequest) -> HttpResponse:
    sentences = Prefetch("answer__sentences", Sentence.objects.defer("reading", "vector"))
    offering = "answer__response__class_group__offering"
    found = complaints.open_complaints(request.access).select_related(
        "user", f"{offering}__module", f"{offering}__term"
    )
    page = Paginator(found.prefetch_related(sentences).order_by("created_at"), 25).get_page(request.GET.get("page"))
    rows = [(complaint, complaints.sentences_of(complaint)) for complaint in page]
    return render(request, "reports/release/complaints.html", {"page": page, "rows": rows})


@requires(Role.UNIT)
@require_POST
def settle(request: TenantRequest, pk: UUID) -> HttpResponse:
    complaint = get_object_or_404(complaints.open_complaints(request.access), pk=pk)
    ticked = request.POST.getlist("sentence") if request.POST.get("action") == "withhold" else []
    chosen = [sentence for sentence in complaints.sentences_of(complaint) if str(sentence.pk) in ticked]
    complaints.settle(request.access, complaint=complaint, withhold=chosen)
    messages.success(request, _("It is withheld from every report.") if chosen else _("The comment stays as it is."))
    return redirect("complaints")


@requires(*READERS)
def complain(request: TenantRequest, pk: UUID, ref: int) -> HttpResponse:
    opened = open_report(request.access, pk)
    comment = complaints.comment_at(opened, ref)
    form_class = forms.modelform_factory(Complaint, fields=["reason", "note"], widgets={"reason": forms.RadioSelect})
    form = form_class(request.POST or None)
    if form.is_valid():
        complaints.complain(request.access, report=opened, ref=ref, **form.cleaned_data)
        messages.success(request, _("Thank you. The evaluation unit will look at the comment."))
        return redirect("report_comments", pk)
    return render(request, "reports/complain.html", {"report": opened, "comment": comment, "form": form})
