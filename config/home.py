"""Where each role lands."""

from django.http import HttpResponse
from django.shortcuts import redirect

from apps.accounts.access import TenantRequest
from apps.accounts.models import Role

LANDINGS = {Role.UNIT: "overview", Role.DIRECTOR: "programmes", Role.TUTOR: "my_modules", Role.ADMIN: "admin:index"}


def home(request: TenantRequest) -> HttpResponse:
    if request.institution.is_shut:
        return redirect("restored")
    return redirect(next(route for role, route in LANDINGS.items() if request.access.has(role)))
