"""The start page, and a member's own account."""

from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from ..access import TenantRequest
from ..models import ApiToken, Role
from ..routes import url_for
from ..tokens import issue_token, revoke


class TokenForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("What it is for"), max_length=100)


@login_required
def start(request: Any) -> HttpResponse:
    institutions = [(one.name, url_for(one, "home")) for one in request.user.institutions()]
    if len(institutions) == 1:
        return redirect(institutions[0][1])
    return render(request, "accounts/institutions.html", {"institutions": institutions})


def account(request: TenantRequest) -> HttpResponse:
    form = TokenForm(request.POST if request.method == "POST" else None)
    new_token, tokens = "", ApiToken.objects.filter(user=request.user, revoked_at=None).order_by("created_at")
    # Reloading the page that shows a new token sends the form again.
    if form.is_valid() and tokens.filter(name=form.cleaned_data["name"]).exists():
        form.add_error("name", _("You have a token of this name already. If you lost it, revoke it and make another."))
    if form.is_valid():
        new_token = issue_token(user=request.user, name=form.cleaned_data["name"])
        form = TokenForm()
    context = {
        "form": form,
        "new_token": new_token,
        "roles": [role.label for role in Role if request.access.once_open.has(role)],
        "tokens": tokens,
        "elsewhere": len(request.user.institutions()) > 1,
        "passwords": settings.PASSWORD_LOGIN,
        "audits": request.access.has(Role.UNIT, Role.ADMIN),
    }
    return render(request, "accounts/account.html", context)


@require_POST
def revoke_token(request: TenantRequest, pk: UUID) -> HttpResponse:
    token = get_object_or_404(ApiToken, pk=pk, user=request.user, revoked_at=None)
    revoke(token, by=request.user)
    messages.success(request, _("The token no longer works."))
    return redirect("account")
