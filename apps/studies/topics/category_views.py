"""The pages on which people code a sample of answers, and match their categories to the topics."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts import audit
from apps.accounts.access import TenantRequest, requires
from apps.accounts.models import Role
from apps.nlp.engine.topics.category_matches import LEAST_SAMPLE, MOST_SAMPLE, sample_size

from .. import evidence, visibility
from ..models import AudienceModel
from . import categories, labels, ticks
from .document import audience_document
from .views import crumbs, posted_number, to_study

PAGE = 10


@requires(Role.UNIT)
def labelling(request: TenantRequest, pk: UUID, audience: str) -> HttpResponse:
    model = visibility.audience_model(request.access, pk, audience)
    if not model.topics:
        return _without_topics(request, model)
    if request.method == "POST":
        part = _change(request, model)
        return redirect(f"{reverse('study_labelling', args=[pk, audience])}?open={part}#{part}")
    sizes = {percent: sample_size(model.counts["answers"], percent) for percent in range(LEAST_SAMPLE, MOST_SAMPLE + 1)}
    context = {
        "entry": audience_document(model),
        "sizes": sizes,
        "frequent": categories.FREQUENT_PERCENTS,
        "next_page": _first_open_page(model),
        "open": request.GET.get("open"),
    }
    return render(request, "studies/topics/labelling.html", context | crumbs(request, model))


def _without_topics(request: TenantRequest, model: AudienceModel) -> HttpResponse:
    messages.error(
        request, _("There are no topics to label now. Categories and coded answers are kept for when there are.")
    )
    return to_study(model)


def _change(request: TenantRequest, model: AudienceModel) -> str:
    """Returns the part of the page to go back to."""
    posted = request.POST
    match posted.get("action"):
        case "draw":
            percent, frequent = posted_number(request, "percent"), posted_number(request, "frequent")
            categories.draw(model, percent=percent, frequent=frequent, posted=posted)
            return "coding"
        case "add":
            categories.add(model, posted.get("name", ""))
        case "rename":
            messages.success(
                request, categories.rename(model, posted.get("category", ""), posted.get("name", ""), posted)
            )
        case "remove":
            messages.success(request, categories.remove(model, posted.get("category", ""), posted))
        case "judge":
            _tell(request, ticks.judge(model, _posted_ticks(request, "phrase", "fits")))
            return next(
                (f"phrases-{one['key']}" for one in model.topics if one["key"] == posted.get("topic")), "matches"
            )
        case "label":
            labels.label(model, posted.get("topic", ""), posted.get("label", ""), posted)
            return "matches"
        case _:
            raise Http404
    return "categories"


@requires(Role.UNIT)
def code(request: TenantRequest, pk: UUID, audience: str) -> HttpResponse:
    """The page hides each answer's topic, so that the coding is independent of the model."""
    model = visibility.audience_model(request.access, pk, audience)
    if not model.topics:
        return _without_topics(request, model)
    sample = categories.sample(model)
    page = Paginator(sample, PAGE).get_page(request.GET.get("page") or _first_open_page(model))
    if request.method == "POST":
        saved = ticks.code(model, _posted_ticks(request, "answer", "categories"))
        _tell(request, saved)
        onward = "next" in request.POST and not saved.refusals
        if onward and not page.has_next():
            return redirect("study_labelling", pk, audience)
        return redirect(f"{reverse('study_coding', args=[pk, audience])}?page={page.number + onward}")
    audit.record(request.user, "topic_study.read", model.study)
    texts = evidence.texts([row.answer_id for row in page])
    rows = [(row, text, ticks.of_answer(row.categories)) for row, text in zip(page, texts, strict=True)]
    context = {"page": page, "rows": rows, "coded": sample.filter(categories__isnull=False).count()}
    return render(request, "studies/topics/coding.html", context | crumbs(request, model))


def _first_open_page(model: AudienceModel) -> int:
    sample = categories.sample(model)
    first_open = sample.filter(categories__isnull=True).values_list("position", flat=True).first() or 0
    return sample.filter(position__lt=first_open).count() // PAGE + 1


def _posted_ticks(request: TenantRequest, rows: str, boxes: str) -> dict[str, ticks.Ticks]:
    posted = request.POST
    return {
        key: ticks.Ticks(
            shown=frozenset(posted.get(f"shown:{key}", "").split()),
            ticked=frozenset(posted.getlist(f"{boxes}:{key}")),
            new=posted.get(f"new:{key}", "").strip(),
        )
        for key in posted.getlist(rows)
    }


def _tell(request: TenantRequest, saved: ticks.Saved) -> None:
    if saved.rows:
        message = ngettext("%(number)d change was saved.", "%(number)d changes were saved.", saved.rows)
        messages.success(request, message % {"number": saved.rows})
    elif not saved.refusals:
        messages.info(request, _("Nothing was changed."))
    if saved.refusals:
        messages.error(request, " ".join(dict.fromkeys(saved.refusals)))
