from collections.abc import Sequence
from typing import Any

from django import template
from django.http import QueryDict
from django.utils.html import format_html
from django.utils.translation import gettext as _

from apps.accounts import kept_query

from ..charts import shapes, trends
from ..comparisons import legend
from ..comparisons.chance import Estimate
from ..comparisons.kinds import KINDS
from ..comparisons.series import Point
from ..comparisons.verdicts import Change
from ..documents.material import Document
from ..notation import figure, percent
from ..pages.programmes import TICKED

register = template.Library()
register.filter("words", legend.words)
register.filter("reason", legend.reason)
register.filter("too_few", legend.too_few)
register.filter("marker", trends.marker)
register.filter("gauge", shapes.gauge)

SHADES = 4
# So many columns of options fit across a sheet of paper.
OPTIONS_ACROSS = 6


@register.filter
def value(estimate: Estimate | None) -> str:
    if not estimate:
        return "–"
    return figure(estimate.value) if estimate.points else percent(estimate.value)


@register.filter
def span(estimate: Estimate | None) -> str:
    if not estimate:
        return ""
    return ("…" if estimate.first < 0 else "–").join(
        figure(end, 1) if estimate.points else percent(end) for end in (estimate.low, estimate.high)
    )


@register.filter
def signs(marks: Sequence[str]) -> str:
    return "".join(legend.SIGNS[mark] for mark in marks)


@register.simple_tag
def shade(estimate: Estimate | None, usual: float | None, measure: Document) -> str:
    """The class that colours a figure by how far it is from the usual one. Full colour is a quarter of the scale."""
    if not estimate or usual is None or usual == "":
        return ""
    steps = round(4 * SHADES * (estimate.value - usual) / ((estimate.points or 2) - 1))
    if not measure["good"]:
        return f"shade-n{min(2 * SHADES, max(0, steps + SHADES)) // 2}"
    return f"shade-{'g' if steps * measure['good'] > 0 else 'b'}{min(abs(steps), SHADES)}"


@register.simple_tag
def interval(estimate: Estimate | None, change: Change | None = None, highest: float = 1) -> str:
    return trends.interval(estimate, change.before if change else None, highest) if estimate else ""


def _numbers(measure: Document) -> range:
    return range(measure["first"], measure["first"] + measure["points"])


def _names(points: Sequence[Point], *, marked: bool) -> list[str]:
    return [f"{point.period}{signs(point.marks) if marked else ''}" for point in points]


@register.simple_tag
def trend(row: Document) -> str:
    """Nothing, if it would show one dot."""
    points, measure = row["points"], row["measure"]
    if sum(map(trends.is_drawn, points)) < 2:
        return ""
    figures = (f"{point.period}: {value(point.estimate if trends.is_drawn(point) else None)}" for point in points)
    label = f"{measure['label']}. " + "; ".join(figures)
    return trends.trend([points], _numbers(measure), label, names=_names(points, marked=True))


@register.simple_tag
def shares(row: Document, most: int = 6) -> list[Point]:
    """The latest periods that have a figure, if there are two or more."""
    drawn = list(filter(trends.is_drawn, row["points"]))[-most:]
    return drawn if len(drawn) > 1 else []


@register.simple_tag
def column(point: Point, among: Sequence[Point], stance: str) -> str:
    highest = max(one.estimate.value for one in among if one.estimate)
    return trends.column(point.estimate.value / highest if point.estimate and highest else 0, good=stance == "keep")


@register.simple_tag
def together(rows: Sequence[Document]) -> list[Document]:
    """Charts of a few lines each, with the rows that they number."""
    charts = []
    for start in range(0, len(rows), len(trends.COLOURS)):
        some, measure = rows[start : start + len(trends.COLOURS)], rows[0]["measure"]
        label = _("%(measure)s. The table below gives the figures.") % {"measure": measure["label"]}
        lines = [row["points"] for row in some]
        names, dots = _names(lines[0], marked=False), sum(trends.is_drawn(point) for line in lines for point in line)
        drawing = trends.trend(lines, _numbers(measure), label, names=names, first=start + 1) if dots > 1 else ""
        charts.append({"drawing": drawing, "rows": list(enumerate(some, start + 1))})
    return charts


@register.filter
def few_options(asked: Document) -> list[Document]:
    """A choice question's table of modules, cut into as many as it takes to fit the page."""
    options, tables = list(enumerate((option["name"] for option in asked["options"]), 1)), []
    for start in range(0, len(options), OPTIONS_ACROSS):
        some = slice(start, start + OPTIONS_ACROSS)
        modules = [
            row | {"estimates": row["estimates"][some], "base": sum(row["estimates"][0].counts)}
            for row in asked["modules"]
        ]
        tables.append({"label": f"{asked['text']} ({start + 1})", "options": options[some], "modules": modules})
    return tables


@register.simple_tag(takes_context=True)
def address(context: Any, route: str, *args: object, **changes: object) -> str:
    """Another comparison with all that was chosen on this one, but for `changes`."""
    query = context.get("kept", {}) | changes
    if route == KINDS["side_by_side"].route:
        query["module"] = query.pop(TICKED, None)
    return kept_query.address(QueryDict(), route, *args, **query)


@register.simple_tag(takes_context=True)
def link(context: Any, route: str, text: object, **changes: object) -> str:
    if context.get("paper"):
        return format_html("{}", text)
    return format_html('<a href="{}">{}</a>', address(context, route, **changes), text)
