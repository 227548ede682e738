"""The pages of topic studies."""

from typing import Any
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
from apps.accounts.open_tabs import Clash

from .. import evidence, runs, visibility
from ..forms import StudyForm
from ..models import AudienceModel, FrozenModel, TopicStudy
from ..visibility import Sight
from . import labels, reuse
from .charts import with_charts
from .document import study_document

PAGE = 25


def posted_number(request: TenantRequest, name: str) -> int:
    text = request.POST.get(name, "")
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Refusal(_("The form was incomplete. Load the page again."))
    return int(text)


def crumbs(request: TenantRequest, model: AudienceModel) -> dict[str, Any]:
    return {"model": model, "index": visibility.index_url(Sight(request.access), model.study)}


def to_study(model: AudienceModel, topic: int | None = None) -> HttpResponse:
    anchor = "" if topic is None else f"#topic-{topic + 1}"
    return redirect(f"{reverse('study', args=[model.study_id])}?audience={model.audience}{anchor}")


@requires(Role.UNIT)
@require_GET
def studies(request: TenantRequest) -> HttpResponse:
    page = visibility.listing(request.access, TopicStudy, request.GET.get("page"))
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
    context = {
        "document": document,
        "audiences": shown,
        "may_change": True,
        "index": visibility.index_url(sight, found),
    }
    return render(request, "studies/topics/study.html", context | {"job": found.job_id})


@requires(Role.UNIT)
@require_GET
def phrase(request: TenantRequest, pk: UUID, audience: str, key: UUID) -> HttpResponse:
    model = visibility.audience_model(request.access, pk, audience)
    found = get_object_or_404(model.phrases, pk=key)
    if not (texts := evidence.quotations(found.text, found.examples)):
        raise Http404
    audit.record(request.user, "topic_study.read", model.study)
    page = Paginator(texts, PAGE).get_page(request.GET.get("page"))
    return render(request, "studies/topics/phrase.html", {"phrase": found, "page": page} | crumbs(request, model))


@requires(Role.UNIT)
@require_POST
def change(request: TenantRequest, pk: UUID, audience: str) -> HttpResponse:
    model, posted, place = visibility.audience_model(request.access, pk, audience), request.POST, None
    match posted.get("action"):
        case "topics":
            _choose_topics(request, model)
        case "label":
            place = labels.label(model, posted.get("topic", ""), posted.get("label", ""), posted)
        case "aspect":
            _make_aspect(request, model)
        case "place":
            place = labels.place_aside(model, posted.get("aside", ""), posted.get("topic", ""))
        case "discard":
            labels.discard_aside(model, posted.get("aside", ""))
        case "freeze":
            shown = posted["shown_topics"].split() if "shown_topics" in posted else None
            frozen = reuse.freeze(request.access, model, posted.get("name", ""), shown)
            message = _("“%(name)s” is frozen. Choose it when you start a study of later years.")
            messages.success(request, message % {"name": frozen.name})
        case _:
            raise Http404
    return to_study(model, place)


def _choose_topics(request: TenantRequest, model: AudienceModel) -> None:
    count, now = posted_number(request, "topics"), len(model.topics)
    if count != now and request.POST.get("shown_number", str(now)) != str(now):
        message = _(
            "The number of topics was changed to %(now)d after you opened the page. Choose again to replace it."
        )
        raise Clash(message % {"now": now})
    runs.choose_topics(request.access, model, count)


def _make_aspect(request: TenantRequest, model: AudienceModel) -> None:
    """The label that was typed is saved first, and stays even if the codebook cannot take it."""
    posted = request.POST
    place = labels.label(model, posted.get("topic", ""), posted.get("label", ""), posted)
    if model.labels[place] != labels.tidy_name(posted.get("label", "")):
        message = _(
            "Not added: the label was changed to “%(label)s” after you opened the page. Add it again if it suits."
        )
        raise Clash(message % {"label": model.labels[place]})
    entry = reuse.make_aspect(request.access, model, place, about_staff="about_staff" in posted)
    message = _("“%(name)s” is now in the codebook. Comments get it when they are next analysed.")
    messages.success(request, message % {"name": entry.name})


@requires(Role.UNIT)
@require_POST
def discard(request: TenantRequest, pk: UUID) -> HttpResponse:
    reuse.discard(request.access, visibility.find(Sight(request.access), FrozenModel, pk))
    return redirect("studies")
