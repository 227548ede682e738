"""Clearing mild alerts together, referring serious ones, and the list of referrals."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F, Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.access import TenantRequest, requires
from apps.accounts.errors import Refusal, cleaned
from apps.accounts.models import Role

from ..models import Sentence
from . import decisions, queue, referrals
from .forms import Outcome, Refer, Ticked
from .places import back, in_place, share_of, warn_of_decided


@requires(Role.UNIT)
@require_POST
@in_place
def clear_mild(request: TenantRequest) -> HttpResponse:
    """Only those that the reviewer ticked."""
    ticked = set(cleaned(Ticked(request.POST))["sentence"])
    if not ticked:
        raise Refusal(_("Nothing was cleared, because no sentence was ticked."))
    cleared = decisions.clear_waiting(request.access, sentences=queue.mild(share_of(request)).filter(pk__in=ticked))
    if cleared < len(ticked):
        warn_of_decided(request, len(ticked) - cleared)
    return back(request)


@requires(Role.UNIT)
@require_POST
@in_place
def refer(request: TenantRequest, pk: UUID) -> HttpResponse:
    sentence, given = get_object_or_404(share_of(request), pk=pk), cleaned(Refer(request.POST))
    referrals.refer(request.access, sentence=sentence, **given)
    message = _("The referral to %(office)s is recorded. Gnomi sends them nothing, so tell them yourself.")
    messages.success(request, message % given)
    return back(request)


@requires(Role.UNIT)
def listing(request: TenantRequest) -> HttpResponse:
    said = Prefetch("answer__sentences", Sentence.objects.defer("reading", "vector").order_by("start"))
    found = referrals.visible(request.access).select_related("user", "offering__module", "offering__term")
    open_first = found.prefetch_related(said).order_by(F("closed_at").desc(nulls_first=True), "created_at")
    page = Paginator(open_first, 25).get_page(request.GET.get("page"))
    return render(request, "nlp/review/referrals.html", {"page": page})


@requires(Role.UNIT)
@require_POST
@in_place
def outcome(request: TenantRequest, pk: UUID) -> HttpResponse:
    referral = get_object_or_404(referrals.visible(request.access), pk=pk)
    if request.POST.get("action") == "delete":
        referrals.delete(request.access, referral=referral)
        messages.success(request, _("The referral is deleted."))
        return back(request, "referrals")
    typed = cleaned(Outcome(request.POST))["outcome"]
    if referrals.record_outcome(request.access, referral=referral, outcome=typed, posted=request.POST):
        messages.success(request, _("The outcome is recorded.") if referral.outcome else _("The referral is open."))
    else:
        messages.info(request, _("Nothing needed changing."))
    return back(request, "referrals")
