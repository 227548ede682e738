"""The two pages of an institution that is shut after a restore."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from .. import after_restore
from ..access import TenantRequest, requires
from ..models import Role


class ReopenForm(forms.Form):
    repeated = forms.BooleanField(
        label=gettext_lazy("We and the administrators have repeated everything on this page that applies.")
    )


def shut_out(request: HttpRequest) -> HttpResponse:
    """The same at every address, so it tells nothing of what is there."""
    return render(request, "accounts/shut.html", {"passwords": settings.PASSWORD_LOGIN}, status=403)


@requires(Role.UNIT, Role.ADMIN)
def restored(request: TenantRequest) -> HttpResponse:
    if not request.institution.is_shut:
        return redirect("home")
    form = ReopenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        after_restore.reopen(request.access)
        messages.success(request, _("Gnomi is open to tutors and directors again."))
        return redirect("home")
    context = {"form": form, "unit": after_restore.holders(Role.UNIT), "passwords": settings.PASSWORD_LOGIN}
    return render(request, "accounts/restored.html", context)
