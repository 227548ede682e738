"""The pages on which people code a sample of answers, and match their categories to the topics."""

from uuid import UUID

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from apps.accounts import audit
from apps.accounts.access import TenantRequest, requires
from apps.accounts.models import Role
from apps.nlp.engine.topics.category_matches import LEAST_SAMPLE, MOST_SAMPLE, sample_size

from .. import evidence, visibility
from ..models import AudienceModel
from . import categories
from .document import audience_document
from .views import posted_number

PAGE = 10


def _model(request: TenantRequest, pk: UUID, audience: str) -> AudienceModel:
    model = visibility.audience_model(request.access, pk, audience)
    if not model.topics:
        raise Http404
    return model


@requires(Role.UNIT)
def labelling(request: TenantRequest, pk: UUID, audience: str) -> HttpResponse:
    model = _model(request, pk, audience)
    if request.method == "POST":
        _change(request, model)
        return redirect("study_labelling", pk, audience)
    sizes = {percent: sample_size(model.counts["answers"], percent) for percent in range(LEAST_SAMPLE, MOST_SAMPLE + 1)}
    context = {"model": model, "entry": audience_document(model), "sizes": sizes}
    return render(request, "studies/topics/labelling.html", context | {"frequent": categories.FREQUENT_PERCENTS})


def _change(request: TenantRequest, model: AudienceModel) -> None:
    posted = request.POST
    match posted.get("action"):
        case "draw":
            categories.draw(
                model, percent=posted_number(request, "percent"), frequent=posted_number(request, "frequent")
            )
        case "add":
            categories.add_category(model, posted.get("name", ""))
        case "rename":
            categories.rename_category(model, posted.get("old", ""), posted.get("name", ""))
        case "judge":
            categories.judge(model, {text: posted.getlist(f"fits:{text}") for text in posted.getlist("phrase")})
        case "label":
            categories.label(model, posted_number(request, "topic") - 1, posted.get("label", ""))
        case _:
            raise Http404


@requires(Role.UNIT)
def code(request: TenantRequest, pk: UUID, audience: str) -> HttpResponse:
    """The page hides each answer's topic, so that the coding is independent of the model."""
    model = _model(request, pk, audience)
    sample = categories.sample(model)
    first_open = sample.filter(categories__isnull=True).values_list("position", flat=True).first() or 0
    number = request.GET.get("page") or sample.filter(position__lt=first_open).count() // PAGE + 1
    page = Paginator(sample, PAGE).get_page(number)
    if request.method == "POST":
        _save(request, model)
        if "next" in request.POST and not page.has_next():
            return redirect("study_labelling", pk, audience)
        return redirect(f"{reverse('study_coding', args=[pk, audience])}?page={page.number + ('next' in request.POST)}")
    audit.record(request.user, "topic_study.read", model.study)
    rows = list(zip(page, evidence.texts([row.answer_id for row in page]), strict=True))
    context = {"model": model, "page": page, "rows": rows, "coded": sample.filter(categories__isnull=False).count()}
    return render(request, "studies/topics/coding.html", context)


def _save(request: TenantRequest, model: AudienceModel) -> None:
    """An answer with no tick at all has not been read yet, and is left as it is."""
    choices = {}
    for key in request.POST.getlist("answer"):
        new = categories.add_category(model, request.POST.get(f"new:{key}", ""))
        names = [*request.POST.getlist(f"categories:{key}"), *filter(None, [new])]
        if names or f"none:{key}" in request.POST:
            choices[key] = names
    categories.code(model, choices)
