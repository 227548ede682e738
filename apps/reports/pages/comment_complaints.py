"""How a reader complains of a comment or disputes its point, and the unit's list of complaints."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.access import TenantRequest, requires
from apps.accounts.models import Role
from apps.nlp import library
from apps.nlp.analysis import sentence_rows
from apps.nlp.engine.points.library import Library
from apps.nlp.models import Sentence
from apps.nlp.review import points

from .. import complaints
from ..access import READERS, open_report
from ..models import Complaint


@requires(Role.UNIT)
def listing(request: TenantRequest) -> HttpResponse:
    sentences = Prefetch("answer__sentences", Sentence.objects.defer("reading", "vector"))
    offering = "answer__response__class_group__offering"
    found = complaints.open_complaints(request.access).select_related(
        "user", "sentence", f"{offering}__module", f"{offering}__term"
    )
    page = Paginator(found.prefetch_related(sentences).order_by("created_at"), 25).get_page(request.GET.get("page"))
    known = library.current()
    rows = [(complaint, complaints.sentences_of(complaint), _disputed(complaint, known)) for complaint in page]
    context = {"page": page, "rows": rows, "choices": points.choices(known)}
    return render(request, "reports/release/complaints.html", context)


def _disputed(complaint: Complaint, known: Library) -> dict[str, object] | None:
    """The point's wording, and the clause that was taken to make it."""
    if complaint.sentence is None:
        return None
    match = sentence_rows.points_made(complaint.sentence.points, known).get(complaint.point)
    label = known[complaint.point].label(get_language()) if complaint.point in known else "–"
    return {"label": label, "clauses": [(match.start, match.end)] if match else []}


@requires(Role.UNIT)
@require_POST
def settle(request: TenantRequest, pk: UUID) -> HttpResponse:
    complaint = get_object_or_404(complaints.all_complaints(request.access), pk=pk)
    if complaint.settled_at:
        messages.warning(request, _("That was decided already, so nothing has changed."))
        return redirect("complaints")
    if complaint.sentence:
        return _settle_dispute(request, complaint)
    ticked = request.POST.getlist("sentence") if request.POST.get("action") == "withhold" else []
    chosen = [sentence for sentence in complaints.sentences_of(complaint) if str(sentence.pk) in ticked]
    complaints.settle(request.access, complaint=complaint, withhold=chosen)
    messages.success(request, _("It is withheld from every report.") if chosen else _("The comment stays as it is."))
    return redirect("complaints")


def _settle_dispute(request: TenantRequest, complaint: Complaint) -> HttpResponse:
    action = request.POST.get("action")
    into = points.named(request.POST.get("into", ""), library.current()) if action == "move" else ""
    take_out = action in ("move", "take_out")
    complaints.settle_dispute(request.access, complaint=complaint, take_out=take_out, into=into)
    done = _("The sentence no longer counts towards that point.") if take_out else _("The comment stays as it is.")
    messages.success(request, done)
    return redirect("complaints")


@requires(*READERS)
@require_POST
def dispute(request: TenantRequest, pk: UUID, ref: int) -> HttpResponse:
    opened = open_report(request.access, pk)
    complaints.dispute(request.access, report=opened, ref=ref, point=request.GET.get("point", ""))
    return redirect(f"{reverse('report_comments', args=[pk])}?{request.GET.urlencode()}#sentence-{ref}")


class ComplaintForm(forms.ModelForm):
    class Meta:
        model = Complaint
        fields = ("reason", "note")
        widgets = {"reason": forms.RadioSelect}

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        reasons = [choice for choice in Complaint.Reason.choices if choice[0] != Complaint.Reason.NOT_SAID]
        self.fields["reason"].choices = reasons  # type: ignore[attr-defined]


@requires(*READERS)
def complain(request: TenantRequest, pk: UUID, ref: int) -> HttpResponse:
    opened = open_report(request.access, pk)
    comment = complaints.comment_at(opened, ref)
    form = ComplaintForm(request.POST or None)
    if form.is_valid():
        complaints.complain(request.access, report=opened, ref=ref, **form.cleaned_data)
        messages.success(request, _("Thank you. The evaluation unit will look at the comment."))
        return redirect("report_comments", pk)
    return render(request, "reports/complain.html", {"report": opened, "comment": comment, "form": form})
