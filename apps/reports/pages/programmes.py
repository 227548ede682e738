"""The directors' pages. The unit has the same across schools and programmes."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.http import require_GET

from apps.accounts.access import TenantRequest, requires
from apps.accounts.kept_query import address, back
from apps.accounts.models import Role
from apps.surveys import gate

from ..comparisons import comments, files, scopes
from ..comparisons.kinds import KINDS, Comparison

TABS = ("attention", "points", "aspects", "choices", "heat_map", "side_by_side", "classes", "actions", "pack")
MODULE_TABS = ("history", "points", "aspects", "choices", "classes", "actions")
MEASURED = ("attention", "heat_map", "side_by_side", "classes")
# The modules ticked side by side go under this name on the other pages, where `module` would narrow the sentences.
TICKED = "ticked"


@requires(Role.DIRECTOR, Role.UNIT)
def programmes(request: TenantRequest) -> HttpResponse:
    """Land on the one programme, school or module that the reader has, or else on all of them together."""
    scope = scopes.resolve(request.access, None)
    schools = list(scopes.directed_schools(request.access)[:2])
    candidates = [*scope.programmes, *schools] if len(scope.programmes) == 1 else schools
    if not scope.programmes and len(scope.lineages) == 1:
        return redirect(address(request.GET, "module_history", of=scope.lineages[0].module.pk))
    if candidates and (len(scope.programmes) == 1 or len(schools) == 1):
        narrower = scopes.resolve(request.access, candidates[0].pk)
        if narrower.keys == scope.keys:
            return redirect(address(request.GET, "programme", of=narrower.key))
    return back(request, "programme")


@requires(Role.DIRECTOR, Role.UNIT)
@require_GET
def comparison(request: TenantRequest, kind: str) -> HttpResponseBase:
    asked = Comparison(request.access, kind, request.GET)
    form = request.GET.get("as")
    if form and form not in files.FILES:
        raise Http404
    document = asked.document()
    if form:
        return files.send(request.access, document, files.FILES[form](document))
    context = {"d": document, "part": files.part(document), "kept": _kept(asked, request.GET), **_controls(asked)}
    if "sentences" in document:
        context["page"] = Paginator(document["sentences"], 100).get_page(request.GET.get("page"))
    if kind == "side_by_side":
        context["chosen"] = {row["module"]["id"] for row in document.get("rows", ())}
    return render(request, "reports/comparisons/page.html", context)


def _kept(asked: Comparison, query: QueryDict) -> dict[str, object]:
    """What goes along to every other comparison. The periods are named, since another scope may open on others."""
    results = asked.results
    periods = {"period": results.period, "against": results.against}
    return {
        "of": results.scope.key,
        **{name: query.get(name) for name in ("period", "against", "measure", "order", "every")},
        # The pack has periods of its own, whichever were chosen.
        **{name: period.key for name, period in periods.items() if period and asked.kind != "pack"},
        "released": "1" if asked.asked["released"] else "",
        TICKED: query.getlist("module" if asked.kind == "side_by_side" else TICKED),
    }


def _controls(asked: Comparison) -> dict[str, Any]:
    results = asked.results
    scope, calendar, period = results.scope, results.calendar, results.period
    terms, tabs = calendar.terms_of_year, MODULE_TABS if scope.kind == "module" else TABS
    return {
        "chosen_against": calendar.chosen_against,
        "tabs": [KINDS[kind] for kind in tabs if kind != "choices" or kind == asked.kind or asked.choices],
        "route": KINDS[_tab(asked)].route,
        "years": calendar.offered(calendar.years),
        "terms": terms if len(terms) > 1 or (period and not period.is_year) else [],
        "earlier": calendar.earlier,
        "measures": _measures(asked) if asked.kind in MEASURED else [],
        "tones": comments.TONES,
        "aspect_names": asked.aspect_names if asked.kind == "sentences" else [],
        "lineages": scope.lineages,
        "above": gate.directed_programmes(results.access).filter(modules=scope.key) if scope.kind == "module" else [],
        "several": gate.directed_programmes(results.access).count() > 1,
        "unit": results.access.has(Role.UNIT),
    }


def _tab(asked: Comparison) -> str:
    if asked.kind != "sentences":
        return asked.kind
    return "aspects" if asked.asked["aspect"] and not asked.asked["point"] else "points"


def _measures(asked: Comparison) -> list[tuple[object, list[tuple[str, str]]]]:
    groups: list[tuple[object, list[tuple[str, str]]]] = [
        (_("Totals"), [(measure.key, measure.label) for measure in asked.ratings.totals]),
        (_("Questions"), [(measure.key, measure.label) for measure in asked.ratings.questions]),
    ]
    if asked.kind != "attention":
        groups += [(one.text, [(option.key, option.name) for option in one.options]) for one in asked.choices]
        if asked.measure and asked.measure.key.startswith(f"{comments.POINT}:"):
            groups.append((pgettext("that students make", "Points"), [(asked.measure.key, asked.measure.label)]))
        for tone, label in comments.TONES.items():
            groups.append((label, [(f"{tone}:{name}", f"{label}: {name}") for name in asked.aspect_names]))
    return [group for group in groups if group[1]]
