"""How a reader complains of a comment or disputes its point, and the unit's list of complaints."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.access import TenantRequest, requires
from apps.accounts.digests import digest
from apps.accounts.errors import Refusal
from apps.accounts.kept_query import back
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
    beside = list(found.filter(answer__in=[complaint.answer_id for complaint in page], point=""))
    said = {own.pk: complaints.said(one for one in beside if one.answer_id == own.answer_id) for own in page}
    context = {"page": page, "rows": rows, "said": said.items(), "choices": points.choices(known)}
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
    try:
        messages.success(request, (_settle_dispute if complaint.sentence_id else _settle)(request, complaint))
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return back(request, "complaints")


def _settle(request: TenantRequest, complaint: Complaint) -> str:
    left, withholding = complaints.sentences_of(complaint), request.POST.get("action") == "withhold"
    ticked = request.POST.getlist("sentence") if withholding else []
    chosen = [sentence for sentence in left if str(sentence.pk) in ticked]
    if withholding and left and not chosen and not complaint.settled_at:
        raise Refusal(_("Nothing was withheld. Tick the sentences to withhold, or keep the comment."))
    outcome = complaints.settle(request.access, complaint=complaint, withhold=chosen, seen=request.POST.get("shown"))
    if outcome == Complaint.Outcome.KEPT:
        return _("The comment stays as it is.")
    if outcome == Complaint.Outcome.PARTLY:
        return _("The ticked sentences are withheld from every report. The rest of the comment stays.")
    return _("It is withheld from every report.") if chosen else _gone_already()


def _gone_already() -> str:
    return _("It had left the reports already, and stays out. To show it again, clear it under Review.")


def _settle_dispute(request: TenantRequest, complaint: Complaint) -> str:
    action = request.POST.get("action")
    into = points.named(request.POST.get("into", ""), library.current()) if action == "move" else ""
    take_out = action in ("move", "take_out")
    outcome = complaints.settle_dispute(request.access, complaint=complaint, take_out=take_out, into=into)
    if outcome == Complaint.Outcome.WITHHELD:
        return _gone_already()
    if outcome == Complaint.Outcome.KEPT:
        return _("The sentence still counts towards that point.")
    if take_out:
        return _("The sentence no longer counts towards that point.")
    return _("The sentence had been taken out of that point already, and stays out.")


def _to_comments(request: TenantRequest, pk: UUID, ref: int) -> HttpResponse:
    return back(request, "report_comments", pk, fragment=f"sentence-{ref}")


def _no_longer_there(request: TenantRequest, pk: UUID) -> HttpResponse:
    messages.warning(request, _("That comment is no longer at its place in this report, so nothing was sent."))
    return back(request, "report_comments", pk)


@requires(*READERS)
@require_POST
def dispute(request: TenantRequest, pk: UUID, ref: int) -> HttpResponse:
    opened = open_report(request.access, pk)
    if not complaints.comment_at(opened, ref):
        return _no_longer_there(request, pk)
    complaints.dispute(request.access, report=opened, ref=ref, point=request.GET.get("point", ""))
    return _to_comments(request, pk, ref)


class ComplaintForm(forms.ModelForm):
    class Meta:
        model = Complaint
        fields = ("reason", "note")
        widgets = {"reason": forms.RadioSelect}

    def __init__(self, data: Any, earlier: Complaint | None) -> None:
        super().__init__(data, initial={"reason": earlier.reason} if earlier else None)
        reasons = [choice for choice in Complaint.Reason.choices if choice[0] != Complaint.Reason.NOT_SAID]
        self.fields["reason"].choices = reasons  # type: ignore[attr-defined]


@requires(*READERS)
def complain(request: TenantRequest, pk: UUID, ref: int) -> HttpResponse:
    opened = open_report(request.access, pk)
    comment = complaints.comment_at(opened, ref)
    if not comment:
        return _no_longer_there(request, pk)
    earlier = complaints.waiting(request.access, opened, ref).first()
    form = ComplaintForm(request.POST or None, earlier)
    # A draft keeps its address when it is built again, and another comment may then stand at this place.
    if form.is_valid() and request.POST.get("shown", digest(comment)) != digest(comment):
        form.add_error(None, _("The comment has changed since the page was loaded. Read it, and send this again."))
    if form.is_valid():
        try:
            new = complaints.complain(request.access, report=opened, ref=ref, **form.cleaned_data)
        except Refusal as refusal:
            form.add_error("note", str(refusal))
        else:
            thanks = _("Thank you. The evaluation unit will look at the comment.")
            messages.success(
                request, thanks if new else _("You had reported this comment. The unit has all you wrote.")
            )
            return _to_comments(request, pk, ref)
    context = {"report": opened, "comment": comment, "form": form, "earlier": earlier, "shown": digest(comment)}
    return render(request, "reports/complain.html", context)
