"""Reading one report, and finding it."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Case, Q, When
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language, gettext_lazy, pgettext_lazy
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts import downloads
from apps.accounts.access import TenantRequest, requires
from apps.accounts.errors import Refusal
from apps.accounts.models import Role
from apps.surveys import gate
from apps.surveys.gate import Audience
from apps.surveys.models import Term

from .. import exports, feedback, reading
from ..models import Complaint, Reply, Report
from ..presenting import comments as presented
from ..presenting import page
from ..presenting.beside import beside

READERS = (Role.TUTOR, Role.DIRECTOR, Role.UNIT)


class Filters(forms.Form):
    q = forms.CharField(label=gettext_lazy("Search"), required=False, max_length=200)
    term = forms.ModelChoiceField(Term.objects.all(), label=pgettext_lazy("semester", "Term"), required=False)
    scope = forms.ChoiceField(
        label=gettext_lazy("Level"), choices=[("", "---------"), *Report.Scope.choices], required=False
    )


@requires(Role.DIRECTOR, Role.UNIT)
def listing(request: TenantRequest) -> HttpResponse:
    access, form = request.access, Filters(request.GET)
    own = Q(audience=Audience.DIRECTOR, state=Report.State.ISSUED)
    if access.has(Role.UNIT):
        # Where the unit's own report is shut to one who teaches, they read the directors' instead.
        taught = gate.taught(access.user)
        shut = Q(programme__modules__offerings__in=taught) | Q(offering__in=taught)
        own = Q(audience=Audience.UNIT) | (own & shut)
    found = reading.visible(access).filter(pk__in=Report.objects.filter(own).values("pk"))
    wanted = form.cleaned_data if form.is_valid() else {}
    found = found.filter(**{name: wanted[name] for name in ("term", "scope") if wanted.get(name)})
    if wanted.get("q"):
        found = found.filter(title__icontains=wanted["q"])
    widest_first = Case(When(offering=None, programme=None, then=0), When(offering=None, then=1), default=2)
    found = found.select_related("term").order_by("-term__year__starts", "-term__position", widest_first, "title")
    context = {"form": form, "page": Paginator(found, 50).get_page(request.GET.get("page")), "term": wanted.get("term")}
    return render(request, "reports/list.html", context)


@requires(*READERS)
def report(request: TenantRequest, pk: UUID) -> HttpResponse:
    access = request.access
    opened = reading.open_report(access, pk)
    context = page.context(opened.document, request.institution, beside(opened))
    context |= {"report": opened, "may_reply": feedback.may_reply(access, opened)}
    if access.has(Role.UNIT):
        context["has_writings"] = any(section["written"] for section in opened.document["sections"])
        context["preview"] = opened.audience != Audience.UNIT and not context["may_reply"]
        context["released"] = Report.objects.filter(reading.is_released(), pk=pk).exists()
    if context["may_reply"]:
        context["reply"] = Reply.objects.filter(class_group=opened.class_group_id, tutor=opened.tutor_id).first()
    return render(request, "reports/report.html", context)


@requires(*READERS)
def comments(request: TenantRequest, pk: UUID) -> HttpResponse:
    opened, wanted = reading.open_report(request.access, pk), request.GET.dict()
    document = opened.document
    aspects = presented.aspects(document)
    context = {
        "report": opened,
        "document": document,
        "wanted": wanted,
        "aspects": aspects,
        "aspect": next((aspect for aspect in aspects if aspect["name"] == wanted.get("aspect")), None),
        "theme": presented.theme_at(document, wanted.get("theme", "")),
        "page": Paginator(presented.table(document, wanted), 50).get_page(wanted.get("page")),
    }
    return render(request, "reports/comments.html", context)


@requires(*READERS)
def as_pdf(request: TenantRequest, pk: UUID) -> HttpResponseBase:
    return exports.pdf_response(request.access, pk)


@requires(*READERS)
def as_spreadsheet(request: TenantRequest, pk: UUID) -> HttpResponseBase:
    return exports.spreadsheet_response(request.access, pk)


@requires(Role.UNIT)
def term_zip(request: TenantRequest, pk: UUID) -> HttpResponseBase:
    term = get_object_or_404(Term.objects, pk=pk)
    found = reading.visible(request.access).filter(term=term, audience=Audience.UNIT).order_by("title")
    keys = list(found.values_list("pk", flat=True))
    file = downloads.File(term.name, "zip", exports.zipped(request.access, keys, get_language()))
    return downloads.send(request.access, file, "export.term", term, reports=len(keys))


@requires(Role.TUTOR)
@require_POST
def reply(request: TenantRequest, pk: UUID) -> HttpResponse:
    opened = reading.open_report(request.access, pk)
    form = forms.modelform_factory(Reply, fields=["text"])(request.POST)
    if not form.is_valid():
        raise Refusal(" ".join(map(str, form.errors["text"])))
    feedback.reply(request.access, report=opened, text=form.cleaned_data["text"])
    messages.success(request, _("Your response is saved. The director and the evaluation unit can read it."))
    return redirect("report", pk)


@requires(*READERS)
def complain(request: TenantRequest, pk: UUID, ref: int) -> HttpResponse:
    opened = reading.open_report(request.access, pk)
    comment = feedback.comment_at(opened, ref)
    form_class = forms.modelform_factory(Complaint, fields=["reason", "note"], widgets={"reason": forms.RadioSelect})
    form = form_class(request.POST or None)
    if form.is_valid():
        feedback.complain(request.access, report=opened, ref=ref, **form.cleaned_data)
        messages.success(request, _("Thank you. The evaluation unit will look at the comment."))
        return redirect("report_comments", pk)
    return render(request, "reports/complain.html", {"report": opened, "comment": comment, "form": form})
