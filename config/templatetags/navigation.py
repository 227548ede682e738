from typing import Any

from django import template
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from apps.accounts.access import TenantRequest
from apps.accounts.models import Role

register = template.Library()

ENTRIES = [
    ("overview", _("Overview"), [Role.UNIT]),
    ("my_modules", _("My modules"), [Role.TUTOR]),
    ("imports", _("Import"), [Role.UNIT]),
    ("review", _("Review"), [Role.UNIT]),
    ("release", _("Release"), [Role.UNIT]),
    ("programmes", _("Programmes"), [Role.UNIT, Role.DIRECTOR]),
    ("reports", _("Reports"), [Role.UNIT, Role.DIRECTOR]),
    ("studies", _("Topic studies"), [Role.UNIT]),
    ("drivers", _("What drives satisfaction"), [Role.UNIT, Role.DIRECTOR]),
    ("privacy", _("Data protection"), [Role.UNIT, Role.ADMIN]),
    ("admin:index", _("Administration"), [Role.UNIT, Role.ADMIN]),
]


@register.simple_tag
def navigation(request: TenantRequest) -> list[dict[str, Any]]:
    shown = ((reverse(route), label) for route, label, roles in ENTRIES if request.access.has(*roles))
    return [{"url": url, "label": label, "current": request.path.startswith(url)} for url, label in shown]
