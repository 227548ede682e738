"""The forms for an action and for a tutor's response."""

from datetime import date
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from apps.accounts import kept_query
from apps.accounts.access import TenantRequest, requires
from apps.accounts.dates import validate_year
from apps.accounts.errors import Refusal, cleaned
from apps.accounts.models import Role
from apps.accounts.open_tabs import ChangesOnlyForm
from apps.reports.access import current_version, may_reply, open_report
from apps.reports.comparisons import scopes
from apps.reports.comparisons.kinds import Comparison
from apps.reports.comparisons.measures import Ratings
from apps.reports.comparisons.results import Results
from apps.reports.models import Action, Reply
from apps.surveys.models import AcademicYear, Module, Programme

from . import actions, replies


class ActionForm(ChangesOnlyForm):
    subject = forms.ChoiceField(label=gettext_lazy("For"))
    measure = forms.ChoiceField(label=gettext_lazy("Which rating should show the effect"), required=False)
    field_order = ["subject", "year", "text", "owner", "due", "measure"]

    class Meta:
        model = Action
        fields = ["year", "text", "owner", "due", "measure", "done", "outcome"]
        widgets = {
            "text": forms.Textarea({"rows": 3}),
            "outcome": forms.Textarea({"rows": 3}),
            "due": forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        }

    def __init__(self, results: Results, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        ratings, scope, fields = Ratings(results), results.scope, dict[str, Any](self.fields)
        choices = {"": _("The leading rating")} | {m.key: m.label for m in (*ratings.totals, *ratings.questions)}
        fields["measure"].choices = list(choices.items())
        subjects: list[Programme | Module] = [*scope.programmes, *(lineage.module for lineage in scope.lineages)]
        self.subjects = {str(one.pk): one for one in subjects}
        if self.instance._state.adding:
            fields["subject"].choices = [(key, str(one)) for key, one in self.subjects.items()]
            fields["year"].queryset = AcademicYear.objects.reverse()
            fields["year"].empty_label = None
            del self.fields["done"], self.fields["outcome"]
        else:
            del self.fields["subject"], self.fields["year"]

    def clean_due(self) -> date:
        due = self.cleaned_data["due"]
        validate_year(due.year)
        year = self.cleaned_data.get("year") if "year" in self.fields else self.instance.year
        if year and due.year < year.starts and "due" in self.changed_data:
            raise forms.ValidationError(_("This is before the results of %(year)s. Check the year.") % {"year": year})
        return due

    def action(self) -> Action:
        action = self.save(commit=False)
        if subject := self.subjects.get(self.cleaned_data.get("subject", "")):
            setattr(action, "programme" if isinstance(subject, Programme) else "module", subject)
        return action


def _actions_page(request: TenantRequest, scope: scopes.Scope) -> str:
    return kept_query.address(request.GET, "actions", of=request.GET.get("of") or scope.key)


def _edit(request: TenantRequest, form: ActionForm, scope: scopes.Scope) -> HttpResponse:
    back = _actions_page(request, scope)
    if form.is_valid():
        try:
            actions.save(request.access, action=form.action())
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, _("The action is saved."))
            return redirect(back)
    return render(request, "followup/action.html", {"form": form, "scope": scope, "back": back})


@requires(Role.DIRECTOR, Role.UNIT)
def add_action(request: TenantRequest) -> HttpResponse:
    results = Comparison(request.access, "actions", request.GET).results
    initial = {"year": results.period.year if results.period else None}
    form = ActionForm(results, request.POST if request.method == "POST" else None, initial=initial)
    return _edit(request, form, results.scope)


@requires(Role.DIRECTOR, Role.UNIT)
def change_action(request: TenantRequest, pk: UUID) -> HttpResponse:
    action = get_object_or_404(actions.visible(request.access), pk=pk)
    scope = scopes.resolve(request.access, action.module_id or action.programme_id)
    if "delete" in request.POST:
        actions.delete(request.access, action=action)
        messages.success(request, _("The action is deleted."))
        return redirect(_actions_page(request, scope))
    data = request.POST if request.method == "POST" else None
    return _edit(request, ActionForm(Results(request.access, scope), data, instance=action), scope)


@requires(Role.TUTOR)
@require_POST
def reply(request: TenantRequest, pk: UUID) -> HttpResponse:
    opened = open_report(request.access, current_version(request.access, pk))
    if not may_reply(request.access, opened):
        raise Http404
    text = cleaned(forms.modelform_factory(Reply, fields=["text"])(request.POST))["text"]
    if not replies.save(opened, text=text, posted=request.POST):
        messages.info(request, _("Nothing needed changing."))
    elif text:
        messages.success(request, _("Your response is saved. The director and the evaluation unit can read it."))
    else:
        messages.success(request, _("Your response is removed."))
    return redirect("report", opened.pk)
