"""Recording what a programme decided to do about its results."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from apps.accounts import audit
from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.reports.models import Action
from apps.surveys import gate
from apps.surveys.models import Cell


def visible(access: Access) -> QuerySet[Action]:
    """Whoever may read an action may change it."""
    return Action.objects.filter(
        Q(module__in=gate.directed_modules(access)) | Q(programme__in=gate.directed_programmes(access))
    )


@transaction.atomic
def save(access: Access, *, action: Action) -> None:
    if action._state.adding:
        # Directors read actions, so one must not tell them of results that its writer alone can see.
        seen = gate.cells(access, gate.Audience.DIRECTOR).exclude(kind=Cell.Kind.REMAINDER)
        modules = action.programme.modules.all() if action.programme else [action.module]
        own = seen.filter(offering__module__in=modules, offering__term__year=action.year_id)
        if own.exists() and not own.filter(gate.released()).exists():
            raise Refusal(_("These results are not released yet. Directors read actions, so add this one afterwards."))
        same = {"module": action.module, "programme": action.programme, "year": action.year, "owner": action.owner}
        if Action.objects.filter(**same, text=action.text).exists():
            raise Refusal(_("This action is recorded already."))
    action.save()
    audit.record(access.user, "action.save", action)


@transaction.atomic
def delete(access: Access, *, action: Action) -> None:
    audit.record(access.user, "action.delete", action)
    action.delete()
