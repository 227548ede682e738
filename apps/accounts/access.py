"""A user's roles in the current institution."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django_htmx.middleware import HtmxDetails

from .models import Institution, Membership, Role, User, current_institution

View = Callable[..., HttpResponseBase]
# They repeat what a restore undid, so they alone have access until it is done.
WHILE_SHUT = frozenset([Role.UNIT, Role.ADMIN])


@dataclass(frozen=True)
class Access:
    user: User
    institution: Institution
    roles: frozenset[str]
    # Held, but giving no access while the institution is shut.
    suspended: frozenset[str] = frozenset()

    def has(self, *roles: Role) -> bool:
        return not self.roles.isdisjoint(roles)

    @property
    def once_open(self) -> "Access":
        """With the suspended roles too: to say who holds what, and for the rules that restrict a role."""
        return Access(self.user, self.institution, self.roles | self.suspended)


class TenantRequest(HttpRequest):
    """A request that the middleware has let into an institution."""

    user: User
    institution: Institution
    access: Access
    htmx: HtmxDetails


def access_for(user: User) -> Access:
    """Read afresh for each request, so a leaver loses access at once."""
    roles = Membership.objects.filter(user=user, user__is_active=True, active=True).values_list("role", flat=True)
    institution, held = current_institution(), frozenset(roles)
    suspended = held - WHILE_SHUT if institution.is_shut else frozenset()
    return Access(user, institution, held - suspended, suspended)


def requires(*roles: Role) -> Callable[[View], View]:
    """Answer 404 to anyone who holds none of the roles."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: TenantRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.access.has(*roles):
                raise Http404
            return view(request, *args, **kwargs)

        return guarded

    return decorate
