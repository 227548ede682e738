"""A topic study's map and coherence curve."""

from collections.abc import Sequence
from typing import Any

from django.utils.formats import number_format
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from apps.reports.charts.svg import svg

from ..drivers.part_names import PRIORS

BLUE, ORANGE = "#1f65a3", "#a8480a"
WIDTH, HEIGHT, MARGIN = 460, 340, 55
# The area of all circles together, in square pixels.
INK = 26_000

Document = dict[str, Any]


def with_charts(entry: Document) -> Document:
    """An audience of the document, with what only a page or a PDF needs."""
    extras: Document = {}
    if entry["topics"]:
        extras["map"] = topic_map(entry["topics"])
    if entry["curve"]:
        extras["chart"] = curve(entry["curve"], entry["tuning"]["proposed"])
        priors = {name: entry["tuning"]["settings"][name] for name in ("alpha", "eta")}
        extras["priors"] = {name: PRIORS.get(value) or number_format(value) for name, value in priors.items()}
    return entry | extras


def topic_map(topics: Sequence[Document]) -> SafeString:
    """Both axes have one scale, so that distances on the page are true."""
    import altair as alt

    xs, ys = zip(*(topic["point"] for topic in topics), strict=True)
    unit = max((max(xs) - min(xs)) / (WIDTH - 2 * MARGIN), (max(ys) - min(ys)) / (HEIGHT - 2 * MARGIN), 1e-3)

    def axis(values: Sequence[float], pixels: int) -> Any:
        middle = (max(values) + min(values)) / 2
        return alt.Scale(domain=[middle - unit * pixels / 2, middle + unit * pixels / 2], nice=False)

    rows = [{"x": t["point"][0], "y": t["point"][1], "area": t["share"] * INK, "n": t["number"]} for t in topics]
    base = alt.Chart(alt.Data(values=rows), width=WIDTH, height=HEIGHT).encode(
        alt.X("x:Q", axis=None, scale=axis(xs, WIDTH)), alt.Y("y:Q", axis=None, scale=axis(ys, HEIGHT))
    )
    circles = base.mark_circle(color=BLUE, opacity=1, fillOpacity=0.22, stroke=BLUE, strokeWidth=1)
    numbers = base.mark_text(fontSize=14, fontWeight="bold", color="#1c2733").encode(text="n:N")
    chart = circles.encode(alt.Size("area:Q", scale=None)) + numbers
    return svg(
        chart.configure_mark(aria=False),
        _("A map with one numbered circle for each topic. Similar topics lie close together."),
    )


def curve(points: Sequence[Document], proposed: int) -> SafeString:
    import altair as alt

    x = alt.X("topics:O", title=_("Number of topics"), axis=alt.Axis(labelAngle=0))
    y = alt.Y("coherence:Q", title=_("Coherence"), scale=alt.Scale(zero=False, padding=22), axis=alt.Axis(tickCount=5))
    base = alt.Chart(alt.Data(values=list(points)), width=560, height=190).encode(x, y)
    mark = base.transform_filter(alt.datum.topics == proposed)
    chart = (
        base.mark_line(color=BLUE, point=alt.OverlayMarkDef(color=BLUE))
        + mark.mark_point(color=ORANGE, size=200, strokeWidth=2)
        + mark.mark_text(text=_("Proposed"), color=ORANGE, dy=-16, fontSize=12)
    )
    return svg(
        chart.configure_mark(aria=False),
        _("Coherence for each number of topics. It levels off at %(number)d.") % {"number": proposed},
    )
