"""Data protection: the unit answers requests, and an administrator sets how long unmasked text is kept."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from apps.accounts import downloads, workbooks
from apps.accounts.access import TenantRequest, requires
from apps.accounts.errors import Refusal, cleaned
from apps.accounts.models import Role
from apps.nlp.engine.names.name_keys import WORD
from apps.surveys import gate
from apps.surveys.models import Tutor

from . import dossier, erasure, name_search, retention


class Months(forms.Form):
    months = forms.IntegerField(label=gettext_lazy("Months after import"), min_value=1, max_value=600, required=False)


class Name(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=100)


class TutorField(forms.ModelChoiceField):
    def label_from_instance(self, tutor: Any) -> str:
        """Namesakes must not be taken for each other."""
        return " · ".join(filter(None, (tutor.name, tutor.staff_id, tutor.email or str(tutor.user or ""))))


class Whom(forms.Form):
    tutor = TutorField(Tutor.objects.select_related("user"), label=gettext_lazy("Tutor"))


@requires(Role.UNIT, Role.ADMIN)
def start(request: TenantRequest) -> HttpResponse:
    months = Months(initial={"months": request.institution.retention_months})
    return render(request, "privacy/start.html", {"months": months, "name": Name(), "whom": Whom()})


@requires(Role.ADMIN)
@require_POST
def keep_for(request: TenantRequest) -> HttpResponse:
    months = cleaned(Months(request.POST))["months"]
    if not request.POST.get("confirmed"):
        terms = retention.preview(months) if months else []
        groups = retention.groups_due(months).count() if months else 0
        context = {"months": months, "terms": terms, "groups": groups, "returns_to": reverse("privacy")}
        return render(request, "privacy/retention.html", context)
    retention.set_months(request.access, months=months)
    messages.success(request, _("The setting is saved."))
    return redirect("privacy")


@requires(Role.UNIT)
@require_POST
def find_name(request: TenantRequest) -> HttpResponse:
    """A POST, so that the name is in no address and so in no proxy's log."""
    name = cleaned(Name(request.POST))["name"]
    found = name_search.search(request.access, name)
    context = {"name": name, "forms": found.forms, "kept": found.kept, "teaches": gate.taught(request.user).exists()}
    return render(request, "privacy/name.html", context | {"returns_to": reverse("privacy")})


@requires(Role.UNIT)
@require_POST
def erase_name(request: TenantRequest) -> HttpResponse:
    everywhere, as_name = (
        [word for word in request.POST.getlist(field)[: name_search.MOST_FORMS] if WORD.fullmatch(word)]
        for field in ("word", "as_name")
    )
    if not everywhere and not as_name:
        raise Refusal(_("Tick at least one spelling to erase."))
    erasure.erase(request.access, everywhere=everywhere, as_name=as_name)
    messages.success(request, _("The ticked spellings are erased."))
    return redirect("privacy")


@requires(Role.UNIT)
@require_POST
def gather(request: TenantRequest) -> HttpResponseBase:
    tutor = cleaned(Whom(request.POST))["tutor"]
    if tutor.user == request.user:
        raise Refusal(_("Ask a colleague to gather what is held about you."))
    file = downloads.File(tutor.name, "xlsx", workbooks.workbook(dossier.dossier(request.access, tutor)))
    return downloads.send(request.access, file, "export.tutor", tutor)
