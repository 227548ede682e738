"""The review queue. It shows unmasked text, so every view of it is logged."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from apps.accounts import audit
from apps.accounts.access import TenantRequest, requires
from apps.accounts.errors import Refusal, cleaned
from apps.accounts.models import Role
from apps.accounts.search import matching
from apps.surveys import gate
from apps.surveys.models import Tutor

from .. import backlog
from ..analysis import staleness
from ..analysis.states import ALERT
from ..models import Decision, Rule, Sentence
from . import captions, choices, decisions, new_rules, queue, referrals, steps
from .forms import Alias, Pressed, Share
from .places import back, in_place, share_of, warn_of_decided

PAGE = 15
MILD_TOGETHER = 50
UNDONE = "review_undone"
VIEWS = {
    "names": ~Q(findings=[]) & ~Q(state=Sentence.State.WITHHELD),
    "withheld": Q(state=Sentence.State.WITHHELD),
    "all": Q(),
}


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
        "elsewhere": not (view in VIEWS or groups) and queue.reviewable(request.access).filter(state="flagged").count(),
    }
    return render(request, "nlp/review/queue.html", context | _unanalysed(request))


def _unanalysed(request: TenantRequest) -> dict[str, int]:
    waiting = gate.unmasked_answers(request.access).filter(analysed="")
    failed = waiting.filter(**{f"{backlog.OFFERING}__in": list(backlog.failures())}).count()
    return {"analysing": waiting.count() - failed, "failed": failed}


def _last_step(request: TenantRequest) -> dict[str, Any] | None:
    last = decisions.last_step(request.access)
    first, noted = last.select_related("answer__response").first(), steps.note(last)
    if not (first and noted):
        return None
    tutors = Tutor.objects.filter(teachings__class_group=first.answer.response.class_group_id)
    return {
        "decision": first,
        "step": steps.describe(request.access, noted),
        "tutors": tutors if first.action == Decision.Action.MASK and first.answer.response.class_group_id else [],
    }


@requires(Role.UNIT)
@require_POST
@in_place
def decide(request: TenantRequest, pk: UUID) -> HttpResponse:
    share, card = share_of(request), cleaned(Pressed(request.POST))
    action, _colon, detail = request.POST.get("action", "").partition(":")
    press = choices.Press(action, detail, card["shown"], card["shown_others"] if card["repeats"] else set())
    left = choices.take(request.access, share=share, sentence=get_object_or_404(share, pk=pk), press=press)
    if left.decided:
        warn_of_decided(request, left.decided)
    if left.without_the_word:
        message = ngettext(
            "%(n)d of the other sentences does not have that word, and is unchanged.",
            "%(n)d of the other sentences do not have that word, and are unchanged.",
            left.without_the_word,
        )
        messages.info(request, message % {"n": left.without_the_word})
    return back(request)


@requires(Role.UNIT)
@require_POST
def clear_rest(request: TenantRequest) -> HttpResponse:
    """Doubtful names stay masked, so clearing them unseen shows nothing. Alerts are never cleared unread."""
    if not decisions.clear_waiting(request.access, sentences=share_of(request).filter(risk__lt=ALERT)):
        messages.info(request, _("Nothing was cleared: no sentence with a doubtful name waits any more."))
    return back(request)


@requires(Role.UNIT)
@require_POST
@in_place
def follow_up(request: TenantRequest, step: UUID) -> HttpResponse:
    """Undo one's last step, or make a rule of it."""
    access, action = request.access, request.POST.get("action")
    last = decisions.last_step(access).filter(step=step)
    noted = steps.note(last)
    if action == "undo":
        decisions.undo(access, step=step)
        request.session[UNDONE] = noted
        return back(request)
    decision = last.select_related("answer").first()
    if not (decision and noted):
        raise Refusal(_("No rule was made: that is no longer your last step."))
    words = steps.describe(access, noted).words
    if action == "never_mask" and decision.action == Decision.Action.UNMASK:
        language = decision.answer.language if decision.answer.language in dict(settings.LANGUAGES) else "en"
        for word in words:
            new_rules.add_rule(access, language=language, kind=Rule.Kind.NEVER_MASK, text=word)
    elif action == "alias" and decision.action == Decision.Action.MASK:
        for word in words:
            new_rules.add_alias(access, tutor=cleaned(Alias(request.POST))["tutor"], spelling=word)
    else:
        raise Http404
    staleness.rerun(request.user)
    messages.success(request, new_rules.UNDER_WAY)
    return back(request)
