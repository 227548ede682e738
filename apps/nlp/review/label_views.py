"""Correcting one sentence's labels."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from apps.accounts.access import TenantRequest, requires
from apps.accounts.models import Role

from ..analysis import staleness
from ..models import Rule, Sentence
from . import decisions, new_rules
from .forms import Labels
from .places import back, share_of


@requires(Role.UNIT)
def labels(request: TenantRequest, pk: UUID) -> HttpResponse:
    sentence = get_object_or_404(share_of(request).select_related("answer__question"), pk=pk)
    if request.method != "POST":
        return _page(request, sentence, Labels(None, sentence))
    with transaction.atomic():
        decisions.refresh(request.access, sentence)
        form = Labels(request.POST, sentence)
        if not form.is_valid():
            return _page(request, sentence, form)
        changed, clash = form.corrected()
        if changed:
            decisions.correct(request.access, sentence=sentence, labels=changed)
    if changed.get("about_staff") is False and sentence.about_staff:
        messages.warning(request, _("The sentence stays about teaching staff, because it makes a point about them."))
    if clash:
        messages.error(request, str(clash))
    elif changed:
        messages.success(request, _("The labels are saved."))
    if request.POST.get("rule") and form.cleaned_data["non_answer"] and _could_be_a_rule(sentence):
        rule = {"text": sentence.masked, "value": sentence.answer.question.purpose}
        new_rules.add_rule(request.access, language=sentence.language, kind=Rule.Kind.NON_ANSWER, **rule)
        staleness.rerun(request.user)
        messages.success(request, new_rules.UNDER_WAY)
    elif not (changed or clash):
        messages.info(request, _("Nothing needed changing."))
    return redirect(request.get_full_path()) if clash else back(request)


def _could_be_a_rule(sentence: Sentence) -> bool:
    return sentence.language in dict(settings.LANGUAGES) and new_rules.fits(sentence.masked)


def _page(request: TenantRequest, sentence: Sentence, form: Labels) -> HttpResponse:
    template = "labels" if request.htmx else "labels_page"
    context = {"sentence": sentence, "form": form, "could_be_a_rule": _could_be_a_rule(sentence), "view": "all"}
    return render(request, f"nlp/review/{template}.html", context)
