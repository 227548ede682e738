"""Where a tutor lands: each own class with its reports or with what it waits for, and their history."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from apps.accounts.access import Access, TenantRequest, requires
from apps.accounts.models import Role
from apps.surveys import gate
from apps.surveys.gate import Audience
from apps.surveys.models import Cell, Class
from apps.surveys.ratings import margin

from ..access import is_released, summaries_for, visible_reports
from ..documents.figures import total_of
from ..documents.wording import dimension_names
from ..models import Report


@dataclass(frozen=True)
class Entry:
    """`state` is released, pooled, small, apart (too few were about this tutor), dated, undated or checking."""

    group: Class
    state: str
    report: Report | None
    summary: Report | None


def own_reports(access: Access) -> QuerySet[Report]:
    mine = Q(audience=Audience.TUTOR, tutor__user=access.user) | summaries_for(access)
    own = gate.own_classes(access).values("offering")
    return visible_reports(access).filter(mine, is_released(), offering__in=own)


def entries(access: Access) -> list[Entry]:
    reports = {(r.offering_id, r.class_group_id): r for r in own_reports(access)}
    classes = gate.own_classes(access)
    cells = Cell.objects.filter(offering__in=classes.values("offering"), withdrawn_at=None)
    answered = set(cells.values_list("offering", flat=True))
    whole = list(cells.filter(class_group__in=classes).values_list("class_group", "tutors"))
    me = {pk.hex for pk in access.user.tutors.values_list("pk", flat=True)}
    large = {group for group, tutors in whole if not tutors or me.intersection(tutors.split())}
    others, found = {group for group, _tutors in whole}, []
    ended = set(classes.filter(gate.ended("offering__")).values_list("pk", flat=True))
    newest_first = ("-offering__term__year__starts", "-offering__term__position", "offering__module__code", "code")
    for group in classes.select_related("offering__module", "offering__term").order_by(*newest_first):
        offering = group.offering
        report, summary = reports.get((offering.pk, group.pk)), reports.get((offering.pk, None))
        if report:
            state = "released"
        elif group.pk not in ended:
            # Until the re-examinations end, a tutor learns nothing, not even that few responded.
            state = "dated" if offering.closed_until else "undated"
        elif group.pk in large or offering.pk not in answered or (group.pk in others and not offering.approved_at):
            state = "checking"
        elif group.pk in others or group.further_forms:
            state = "apart"
        else:
            state = "pooled" if summary else "small"
        found.append(Entry(group, state, report, summary))
    return found


def past_results(access: Access) -> dict[str, Any]:
    """A row for each released class, the oldest first, with a column for each dimension and scale."""
    oldest_first = ("term__year__starts", "term__position", "title")
    reports = own_reports(access).filter(audience=Audience.TUTOR).order_by(*oldest_first)
    rows = []
    names: dict[str, str] = {}
    for pk, title, term, responses, totals, dimensions in reports.values_list(
        "pk", "title", "term__name", "document__responses", "document__ratings__dimensions", "document__dimensions"
    ):
        own = dimension_names(dimensions)
        figures = {
            total_of(total): total
            | {"name": own[total["key"]], "margin": margin(total["sd"], total["students"], total["points"])}
            for total in totals
            if total["n"]
        }
        # The latest report that has a dimension says what it is called, and where it stands.
        names = own | {key: name for key, name in names.items() if key not in own}
        rows.append({"pk": pk, "title": title, "term": term, "responses": responses, "figures": figures})
    columns = sorted({total for row in rows for total in row["figures"]}, key=lambda t: (list(names).index(t.key), t))
    return {
        "columns": [column._asdict() | {"name": names[column.key]} for column in columns],
        "rows": [row | {"cells": [row["figures"].get(column) for column in columns]} for row in rows],
    }


@requires(Role.TUTOR)
def my_modules(request: TenantRequest) -> HttpResponse:
    return render(request, "reports/my_modules.html", {"entries": entries(request.access)})


@requires(Role.TUTOR)
def my_history(request: TenantRequest) -> HttpResponse:
    return render(request, "reports/my_history.html", past_results(request.access))
