"""The pages of topic studies."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from apps.accounts import audit
from apps.accounts.access import TenantRequest, requires
from apps.accounts.errors import Refusal
from apps.accounts.models import Role

from .. import evidence, runs, visibility
from ..forms import StudyForm
from ..models import FrozenModel, TopicStudy
from ..visibility import Sight
from . import categories, reuse
from .charts import with_charts
from .document import study_document

PAGE = 25


def posted_number(request: TenantRequest, name: str) -> int:
    text = request.POST.get(name, "")
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Refusal(_("The form was incomplete. Load the page again."))
    return int(text)


@requires(Role.UNIT)
@require_GET
def studies(request: TenantRequest) -> HttpResponse:
    page = Paginator(visibility.listing(request.access, TopicStudy), PAGE).get_page(request.GET.get("page"))
    frozen = Sight(request.access).known(FrozenModel.objects.defer("weights"))
    return render(request, "studies/topics/studies.html", {"page": page, "frozen": frozen})


@requires(Role.UNIT)
def new(request: TenantRequest) -> HttpResponse:
    initial = {"frozen": request.GET.get("frozen")}
    form = StudyForm(request.access, request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        return redirect("study", form.start().pk)
    return render(request, "studies/topics/new_study.html", {"form": form})


@requires(Role.UNIT)
@require_GET
def study(request: TenantRequest, pk: UUID) -> HttpResponse:
    sight = Sight(request.access)
    found = visibility.find(sight, TopicStudy, pk)
    document = study_document(sight, found)
    asked = [entry for entry in document["audiences"] if entry["audience"] == request.GET.get("audience")]
    shown = [with_charts(entry) for entry in (asked or document["audiences"])[:1]]
    if shown:
        audit.record(request.user, "topic_study.read", found)
    return render(request, "studies/topics/study.html", {"document": document, "audiences": shown, "may_change": True})


@requires(Role.UNIT)
@require_GET
def phrase(request: TenantRequest, pk: UUID, audience: str, key: UUID) -> HttpResponse:
    model = visibility.audience_model(request.access, pk, audience)
    found = get_object_or_404(model.phrases, pk=key)
    if not (texts := evidence.quotations(found.text, found.examples)):
        raise Http404
    audit.record(request.user, "topic_study.read", model.study)
    page = Paginator(texts, PAGE).get_page(request.GET.get("page"))
    return render(request, "studies/topics/phrase.html", {"model": model, "phrase": found, "page": page})


@requires(Role.UNIT)
@require_POST
def change(request: TenantRequest, pk: UUID, audience: str) -> HttpResponse:
    model, anchor = visibility.audience_model(request.access, pk, audience), ""
    match request.POST.get("action"):
        case "topics":
            runs.choose_topics(request.access, model, posted_number(request, "topics"))
        case "label":
            number = posted_number(request, "topic")
            categories.label(model, number - 1, request.POST.get("label", ""))
            anchor = f"#topic-{number}"
        case "aspect":
            number = posted_number(request, "topic")
            entry = reuse.make_aspect(request.access, model, number - 1, about_staff="about_staff" in request.POST)
            message = _("“%(name)s” is now in the codebook. Comments get it when they are next analysed.")
            messages.success(request, message % {"name": entry.name})
        case "freeze":
            frozen = reuse.freeze(request.access, model, request.POST.get("name", ""))
            message = _("“%(name)s” is frozen. Choose it when you start a study of later years.")
            messages.success(request, message % {"name": frozen.name})
        case _:
            raise Http404
    return redirect(f"{reverse('study', args=[pk])}?audience={model.audience}{anchor}")


@requires(Role.UNIT)
@require_POST
def discard(request: TenantRequest, pk: UUID) -> HttpResponse:
    reuse.discard(request.access, visibility.find(Sight(request.access), FrozenModel, pk))
    return redirect("studies")
