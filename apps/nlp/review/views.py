"""The review queue. It shows unmasked text, so every view of it is logged."""

import re
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts import audit
from apps.accounts.access import TenantRequest, requires
from apps.accounts.errors import Refusal, cleaned
from apps.accounts.models import Role
from apps.accounts.search import matching
from apps.surveys import gate
from apps.surveys.models import Tutor

from ..analysis import staleness
from ..analysis.states import ALERT
from ..models import Decision, Rule, Sentence
from . import captions, decisions, new_rules, queue, referrals, steps
from .forms import Alias, Labels, Share

PAGE = 15
MILD_TOGETHER = 50
UNDONE = "review_undone"
VIEWS = {
    "names": ~Q(findings=[]) & ~Q(state=Sentence.State.WITHHELD),
    "withheld": Q(state=Sentence.State.WITHHELD),
    "all": Q(),
}


def share_of(request: TenantRequest) -> QuerySet[Sentence]:
    return queue.reviewable(request.access, **cleaned(Share(request.GET)))


def back(request: TenantRequest, address: str = "") -> HttpResponse:
    """To the list that the reviewer came from, at the same place in it."""
    place = request.POST.get("place", "")
    card = f"#card-{place}" if place.isdecimal() else ""
    return redirect(f"{address or reverse('review')}?{request.GET.urlencode()}{card}")


@requires(Role.UNIT)
def listing(request: TenantRequest) -> HttpResponse:
    share, view = share_of(request), request.GET.get("view", "")
    groups = queue.groups(share)
    listed: Any = groups
    if view in VIEWS:
        found = share.filter(VIEWS[view], matching(request.GET.get("q", ""), "masked"))
        if rule := request.GET.get("dropped", "").replace("\0", ""):
            found = found.filter(dropped=rule)
        listed = found.order_by(*queue.GRAVEST_FIRST).values_list("pk")
    page = Paginator(listed, PAGE).get_page(request.GET.get("page"))
    cards, last = queue.cards(share, list(page)), _last_step(request)
    undone = steps.describe(request.access, noted) if (noted := request.session.pop(UNDONE, None)) else None
    read = [sentence for card in cards for sentence in (card.sentence, *card.others)]
    read += [sentence for step in (last and last["step"], undone) if step for sentence in step.sentences]
    if answers := {sentence.answer_id.hex for sentence in read}:
        audit.record(request.user, "unmasked.read", "review", answers=sorted(answers))
    flagged = share.filter(state=Sentence.State.FLAGGED)
    context = {
        "form": Share(request.GET),
        "view": view if view in VIEWS else "",
        "page": page,
        "cards": cards,
        "last": last,
        "undone": undone,
        "flagged": sum(map(len, groups)),
        "doubtful": flagged.filter(risk__lt=ALERT).count(),
        "mild": [] if view in VIEWS else queue.mild(share).order_by("-risk", "pk")[:MILD_TOGETHER],
        "offices": referrals.visible(request.access).order_by("office").values_list("office", flat=True).distinct(),
        "reasons": captions.REASONS,
        "analysing": gate.unmasked_answers(request.access).filter(analysed="").count(),
    }
    return render(request, "nlp/review/queue.html", context)


def _last_step(request: TenantRequest) -> dict[str, Any] | None:
    last = decisions.last_step(request.access)
    examples = list(last.select_related("answer__response")[: steps.EXAMPLES])
    if not examples:
        return None
    first = examples[0]
    tutors = Tutor.objects.filter(teachings__class_group=first.answer.response.class_group_id)
    return {
        "decision": first,
        "step": steps.describe(request.access, steps.note(examples, last.count())),
        "tutors": tutors if first.action == Decision.Action.MASK and first.answer.response.class_group_id else [],
    }


@requires(Role.UNIT)
@require_POST
def decide(request: TenantRequest, pk: UUID) -> HttpResponse:
    access, share = request.access, share_of(request)
    sentence = get_object_or_404(share, pk=pk)
    action, _colon, detail = request.POST.get("action", "").partition(":")
    if action == "clear" and sentence.state == Sentence.State.WITHHELD and request.POST.get("seen") == "flagged":
        messages.error(request, _("This sentence was withheld since the page was loaded, so it was not cleared."))
        return back(request)
    chosen = [sentence]
    if request.POST.get("repeats") and action in ("clear", "not_a_name"):
        chosen = list(share.filter(pk__in=next((g for g in queue.groups(share) if pk in g), [pk])))
    if action == "clear":
        decisions.decide(access, sentences=chosen, action=action)
    elif action == "withhold" and detail in captions.REASONS:
        decisions.decide(access, sentences=chosen, action=action, reason=detail)
    elif action == "not_a_name" and (spans := [span for one in chosen for span in queue.doubts(one)]):
        decisions.decide_spans(access, spans=spans, action=Decision.Action.UNMASK)
    elif action in Decision.MASKING and (span := re.fullmatch(r"(\d{1,6}):(\d{1,6})", detail)):
        decisions.decide_spans(access, spans=[(sentence, int(span[1]), int(span[2]))], action=action)
    else:
        raise Http404
    return back(request)


@requires(Role.UNIT)
@require_POST
def clear_rest(request: TenantRequest) -> HttpResponse:
    """Doubtful names stay masked, so clearing them unseen shows nothing. Alerts are never cleared unread."""
    rest = share_of(request).filter(state=Sentence.State.FLAGGED, risk__lt=ALERT)
    if sentences := list(rest[:10_000]):
        decisions.decide(request.access, sentences=sentences, action=Decision.Action.CLEAR)
    return back(request)


@requires(Role.UNIT)
@require_POST
def follow_up(request: TenantRequest, step: UUID) -> HttpResponse:
    """Undo one's last step, or make a rule of it."""
    access, action = request.access, request.POST.get("action")
    if action == "undo":
        undone = decisions.undo(access, step=step)
        request.session[UNDONE] = steps.note(undone, len(undone))
        return back(request)
    decision = decisions.last_step(access).filter(step=step).select_related("answer").first()
    if decision is None:
        raise Refusal(_("No rule was made: that is no longer your last step."))
    word = decision.answer.text[decision.start : decision.end]
    if action == "never_mask" and decision.action == Decision.Action.UNMASK:
        language = decision.answer.language if decision.answer.language in dict(settings.LANGUAGES) else "en"
        new_rules.add_rule(access, language=language, kind=Rule.Kind.NEVER_MASK, text=word)
    elif action == "alias" and decision.action == Decision.Action.MASK:
        new_rules.add_alias(access, tutor=cleaned(Alias(request.POST))["tutor"], spelling=word)
    else:
        raise Http404
    staleness.rerun(request.user)
    messages.success(request, _("The rule is saved, and the comments are being analysed again with it."))
    return back(request)


@requires(Role.UNIT)
def labels(request: TenantRequest, pk: UUID) -> HttpResponse:
    sentence = get_object_or_404(share_of(request).select_related("answer__question"), pk=pk)
    form = Labels(request.POST or None, sentence)
    if not form.is_valid():
        return render(request, "nlp/review/labels.html", {"sentence": sentence, "form": form})
    if changed := form.corrected():
        decisions.correct(request.access, sentence=sentence, labels=changed)
    if request.POST.get("rule") and form.cleaned_data["non_answer"]:
        text, purpose = sentence.masked, sentence.answer.question.purpose
        new_rules.add_rule(request.access, language=sentence.language, kind="non_answer", text=text, value=purpose)
        staleness.rerun(request.user)
    return back(request)
