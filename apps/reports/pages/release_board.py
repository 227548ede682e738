"""The release board, and one offering's way to its readers."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from apps.accounts.access import TenantRequest, access_for, requires
from apps.accounts.errors import Refusal
from apps.accounts.models import Role, User
from apps.accounts.search import has_all
from apps.nlp.analysis import staleness
from apps.surveys import gate, release
from apps.surveys.gate import Audience
from apps.surveys.models import Answer, Offering, Question, Teaching, Term, Tutor

from .. import approval, complaints, readiness
from ..access import visible_reports
from ..documents import choice_figures
from ..models import Report
from ..written import subjects

ORDER = ("ready", "blocked", "approved", "released")


@dataclass(frozen=True)
class Reader:
    name: str
    role: str
    has_account: bool
    reports: list[Report]


def by_reader(offering: Offering, reports: Iterable[Report]) -> list[Reader]:
    """Each tutor and director, with the reports that they will have once what is drafted now is approved."""
    latest = {r.series: r for r in reports if r.state == Report.State.ISSUED}
    latest |= {r.series: r for r in reports if r.state == Report.State.DRAFT}

    def built_for(*audiences: str, tutor: Tutor | None = None) -> list[Report]:
        classes = {None, *tutor.teachings.values_list("class_group", flat=True)} if tutor else None
        own = (r for r in latest.values() if r.audience in audiences and r.tutor in (None, tutor))
        return [report for report in own if classes is None or report.class_group_id in classes]

    confirmed = Q(teachings__class_group__offering=offering, teachings__status=Teaching.Status.CONFIRMED)
    readers = [
        Reader(
            tutor.name,
            str(Role.TUTOR.label),
            tutor.user is not None and access_for(tutor.user).once_open.has(Role.TUTOR),
            built_for(Audience.TUTOR, Audience.COLLEAGUES, tutor=tutor),
        )
        for tutor in Tutor.objects.filter(confirmed).select_related("user").distinct()
    ]
    directors = [str(user) for user in _directors(offering)]
    name = ", ".join(directors) or str(Audience.DIRECTOR.label)
    return [*readers, Reader(name, str(Role.DIRECTOR.label), bool(directors), built_for(Audience.DIRECTOR))]


def _directors(offering: Offering) -> Iterable[User]:
    posts = gate.directorships_of(offering.module)
    holders = User.objects.filter(pk__in=posts.values("user"))
    return (user for user in holders if access_for(user).once_open.has(Role.DIRECTOR))


def _unplaced(offering: Offering) -> list[Question]:
    """The ratings and choices that stay out of the tutors' summary only because nobody has said what they are about."""
    kinds = (Question.Kind.RATING, *choice_figures.KINDS)
    rated = Question.objects.filter(kind__in=kinds, questionnaire__surveys__cells__offering=offering)
    return [question for question in rated.distinct() if not (question.concerns_course or question.concerns_tutor)]


def _cleaned(field: forms.Field, value: object) -> Any:
    try:
        return field.clean(value)
    except ValidationError as error:
        raise Refusal(" ".join(error.messages)) from error


def _day(request: TenantRequest) -> date | None:
    # Only the date picker's spelling is taken: 01/02/2026 could open a report a month early.
    day = _cleaned(forms.DateField(required=False, input_formats=["%Y-%m-%d"]), request.POST.get("day"))
    if day and day.year < 1990:
        raise Refusal(_("%(day)s is too long ago. Check the year.") % {"day": day})
    return day


def _offerings(request: TenantRequest, term: Term) -> QuerySet[Offering]:
    return gate.managed_offerings(request.access).filter(term=term)


@requires(Role.UNIT)
def board(request: TenantRequest, pk: UUID | None = None) -> HttpResponse:
    terms = Term.objects.select_related("year").reverse()
    latest = terms.filter(offerings__revision__gt=0).first() or terms.first()
    term = get_object_or_404(terms, pk=pk) if pk else latest
    if term is None:
        return render(request, "reports/release/board.html")
    everything = readiness.standings(_offerings(request, term))
    counts = Counter(standing.status for standing in everything)
    status, search = request.GET.get("status", ""), request.GET.get("q", "")
    shown = [s for s in everything if status in ("", s.status) and has_all(str(s.offering.module), search)]
    shown.sort(
        key=lambda standing: (not standing.responses, ORDER.index(standing.status), standing.offering.module.code)
    )
    context = {
        "terms": terms,
        "term": term,
        "counts": [(name, counts[name]) for name in ORDER],
        "page": Paginator(shown, 200).get_page(request.GET.get("page")),
        "ready": counts["ready"],
        "stale": sum("stale" in standing.blockers for standing in everything),
        "upgraded": sum("upgraded" in standing.blockers for standing in everything),
        "working": sum("working" in standing.blockers for standing in everything),
        "own": term.offerings.filter(pk__in=gate.taught(request.user)).exists(),
        "archivable": approval.archivable(request.access, term.year).count(),
        "complaints": complaints.open_complaints(request.access).count(),
    }
    return render(request, "reports/release/board.html", context)


@requires(Role.UNIT)
@require_POST
def change_term(request: TenantRequest, pk: UUID) -> HttpResponse:
    access, term, action = request.access, get_object_or_404(Term.objects, pk=pk), request.POST.get("action")
    offerings = _offerings(request, term)
    if action == "date":
        kept = release.set_term_date(access, term=term, day=_day(request))
        messages.success(request, _("The date is saved."))
        if kept:
            messages.warning(request, _("What you teach yourself keeps its date. Ask a colleague to change that."))
    elif action == "approve":
        chosen = _cleaned(forms.ModelMultipleChoiceField(offerings, required=False), request.POST.getlist("offering"))
        _approve(request, chosen)
    elif action == "approve_ready":
        ready = [standing.offering.pk for standing in readiness.standings(offerings) if standing.status == "ready"]
        _approve(request, offerings.filter(pk__in=ready))
    elif action == "rerun":
        staleness.rerun(request.user, Answer.objects.filter(response__class_group__offering__term=term), term)
        messages.success(request, staleness.UNDER_WAY)
    elif action == "archive":
        n = approval.archive(access, year=term.year)
        done = ngettext("%(n)d offering is being archived.", "%(n)d offerings are being archived.", n)
        messages.success(request, done % {"n": n})
    else:
        raise Http404
    return redirect("release_term", pk)


def _approve(request: TenantRequest, offerings: QuerySet[Offering]) -> None:
    n, refused = approval.approve_many(request.access, offerings=offerings)
    if n:
        messages.success(
            request, ngettext("%(n)d offering is approved.", "%(n)d offerings are approved.", n) % {"n": n}
        )
    elif not refused:
        messages.warning(request, _("Tick the offerings to approve first."))
    for standing in refused[:10]:
        messages.error(request, approval.why_not(standing))


@requires(Role.UNIT)
def offering(request: TenantRequest, pk: UUID) -> HttpResponse:
    access = request.access
    chosen = gate.managed_offerings(access).filter(pk=pk)
    found = get_object_or_404(chosen.select_related("module", "term"))
    reports = list(
        visible_reports(access)
        .filter(offering=found)
        .select_related("tutor", "class_group")
        .order_by("title", "-version")
    )
    context = {
        "offering": found,
        "standing": readiness.standings(chosen)[0],
        "cells": found.cells.select_related("class_group").defer("histogram").order_by("kind", "class_group__code"),
        "readers": by_reader(found, reports),
        "summaries": subjects.standings(access, offering=found),
        "unplaced": _unplaced(found) if any(r.audience == Audience.COLLEAGUES and not r.tutor for r in reports) else [],
        "own": [report for report in reports if report.audience == gate.Audience.UNIT],
        "earlier": [r for r in reports if r.state in (Report.State.SUPERSEDED, Report.State.WITHDRAWN)],
    }
    return render(request, "reports/release/offering.html", context)


@requires(Role.UNIT)
@require_POST
def change_offering(request: TenantRequest, pk: UUID) -> HttpResponse:
    access, action = request.access, request.POST.get("action")
    found = get_object_or_404(gate.managed_offerings(access), pk=pk)
    if action == "date":
        release.set_offering_date(access, offering=found, day=_day(request))
        messages.success(request, _("The date is saved."))
    elif action == "approve":
        _approve(request, Offering.objects.filter(pk=pk))
    elif action == "withdraw":
        approval.withdraw(access, offering=found)
        messages.success(request, _("The reports are withdrawn. Approve again to issue a new version."))
    elif action == "withdraw_cell":
        release.withdraw_cell(
            access, cell=_cleaned(forms.ModelChoiceField(found.cells.all()), request.POST.get("cell"))
        )
        messages.success(request, _("The group is withdrawn. Approve again to issue reports without it."))
    else:
        raise Http404
    return redirect("release_offering", pk)
