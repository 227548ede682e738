"""Saving a term's or an offering's date. One that opens or closes reports at once is put to the person first."""

from datetime import date

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts.access import TenantRequest
from apps.accounts.dates import validate_year
from apps.accounts.digests import digest
from apps.accounts.errors import cleaned
from apps.accounts.open_tabs import SHOWN, Clash, edited
from apps.surveys import gate, release
from apps.surveys.models import Offering, Term

MOST_NAMED = 20


class DayForm(forms.Form):
    # Only the date picker's spelling is taken: 01/02/2026 could open a report a month early.
    day = forms.DateField(required=False, input_formats=["%Y-%m-%d"], validators=[lambda day: validate_year(day.year)])


def save(request: TenantRequest, subject: Term | Offering, back: HttpResponse) -> HttpResponse:
    """Returns the question, if there is one to ask, and otherwise `back`."""
    day = cleaned(DayForm(request.POST))["day"]
    with transaction.atomic():
        subject.refresh_from_db(from_queryset=type(subject).objects.select_for_update(no_key=True))  # type: ignore[arg-type]
        try:
            if not edited(request.POST, "day", typed=day, stored=subject.reexams_end, what=_("the date")):
                messages.info(request, _unchanged(day, subject))
                return back
        except Clash as clash:
            messages.error(request, str(clash))
            return back
        effect = _change(request, subject, day)
        told = digest([[one.pk for one in some] for some in (effect.opened, effect.closed)])
        if not (effect.opened or effect.closed) or request.POST.get("confirmed") == told:
            _tell(request, subject, day, effect)
            return back
        transaction.set_rollback(True)
    carried = {name: request.POST[name] for name in ("action", "day", f"{SHOWN}:day") if name in request.POST}
    context = {
        "subject": subject,
        "day": day,
        "effect": effect,
        "named": (effect.closed + effect.opened)[:MOST_NAMED],
        "more": len((effect.closed + effect.opened)[MOST_NAMED:]),
        "asked_before": "confirmed" in request.POST,
        "carried": carried | {"confirmed": told},
        "returns_to": back["Location"],
    }
    return render(request, "reports/release/confirm_date.html", context)


def _unchanged(day: date | None, subject: Term | Offering) -> str:
    if day == subject.reexams_end:
        return _("That is the date already, so nothing has changed.") if day else _("No date was entered.")
    return _("The date was changed after you opened the page. You had left it as it was, so the change stands.")


def _change(request: TenantRequest, subject: Term | Offering, day: date | None) -> release.Effect:
    access = request.access
    if isinstance(subject, Term):
        return release.effect_of(lambda: release.set_term_date(access, term=subject, day=day), subject.offerings.all())
    own = Offering.objects.filter(pk=subject.pk)
    return release.effect_of(lambda: release.set_offering_date(access, offering=subject, day=day), own)


def _tell(request: TenantRequest, subject: Term | Offering, day: date | None, effect: release.Effect) -> None:
    if subject.reexams_end != day:
        one_by_one = _(
            "You teach in this term, so only a colleague can give the term its first date. "
            "Offerings that had no date, and now have this one as their own: %(n)d."
        )
        said = [one_by_one % {"n": len(effect.moved)}]
    else:
        said = [_("The date is saved.") if day else _("The date is removed.")]
    if n := len(effect.opened):
        opened = ngettext(
            "The reports of %(n)d offering are open now.", "The reports of %(n)d offerings are open now.", n
        )
        said.append(opened % {"n": n})
    if n := len(effect.closed):
        closed = ngettext("The reports of %(n)d offering are closed.", "The reports of %(n)d offerings are closed.", n)
        said.append(closed % {"n": n})
    messages.success(request, " ".join(said))
    if isinstance(subject, Term):
        _tell_of_exceptions(request, subject, day)


def _tell_of_exceptions(request: TenantRequest, term: Term, day: date | None) -> None:
    others = [one for one in term.offerings.select_related("term") if one.closed_until != day]
    managed = set(gate.managed_offerings(request.access).filter(term=term))
    if not managed.issuperset(others):
        messages.warning(request, _("What you teach yourself keeps its date. Ask a colleague to change that."))
    if n := len(managed.intersection(others)):
        kept = ngettext("%(n)d offering keeps a date of its own.", "%(n)d offerings keep a date of their own.", n)
        messages.warning(request, kept % {"n": n})
