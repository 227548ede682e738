from typing import Any

from django import template
from django.urls import NoReverseMatch, reverse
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
    entries = []
    for route, label, roles in ENTRIES:
        try:
            url = reverse(route)
        except NoReverseMatch:
            continue
        if request.access.has(*roles):
            entries.append({"url": url, "label": label, "current": request.path.startswith(url)})
    return entries
