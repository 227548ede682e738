"""A topic study's map and coherence curve."""

from collections.abc import Sequence
from itertools import product
from math import ceil, floor, hypot, sqrt

from django.template.defaultfilters import floatformat
from django.utils.formats import number_format
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.reports.charts.frame import LETTER, Frame, drawing
from apps.reports.documents.material import Document

BLUE, ORANGE = "#1f65a3", "#a8480a"
WIDTH, HEIGHT, MARGIN = 460, 340, 55
# The radius of a topic that has the whole share.
WHOLE = 80
# The room that a number takes on the map, and the ways to move it out of another's, shortest first.
ACROSS, DOWN = 19, 14
MOVES = sorted(
    product(range(-4 * ACROSS, 5 * ACROSS, ACROSS), range(-4 * DOWN, 5 * DOWN, DOWN)), key=lambda m: hypot(*m)
)

PRIORS = {
    "symmetric": gettext_lazy("symmetric"),
    "asymmetric": gettext_lazy("asymmetric"),
    "learnt": gettext_lazy("learnt"),
}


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
    """Both axes have one scale, so that distances on the page are true. A circle's area follows its share."""
    xs, ys = zip(*(topic["point"] for topic in topics), strict=True)
    radii = [WHOLE * sqrt(topic["share"]) for topic in topics]
    margin = max(MARGIN, max(radii) + 4)
    unit = max((max(xs) - min(xs)) / (WIDTH - 2 * margin), (max(ys) - min(ys)) / (HEIGHT - 2 * margin), 1e-3)
    centres = [
        (WIDTH / 2 + (x - (max(xs) + min(xs)) / 2) / unit, HEIGHT / 2 - (y - (max(ys) + min(ys)) / 2) / unit)
        for x, y in zip(xs, ys, strict=True)
    ]
    border = format_html(
        '<rect x="2" y="2" width="{}" height="{}" fill="none" stroke="#dbe1e7"/>', WIDTH - 4, HEIGHT - 4
    )
    circle = '<circle cx="{0}" cy="{1}" r="{2}" fill="{3}" fill-opacity=".22" stroke="{3}"/>'
    circles = [
        format_html(circle, f"{x:.1f}", f"{y:.1f}", f"{radius:.1f}", BLUE)
        for (x, y), radius in zip(centres, radii, strict=True)
    ]
    number = '<text x="{}" y="{}" font-size="15" font-weight="bold" text-anchor="middle" fill="#1c2733">{}</text>'
    numbers = [
        format_html(number, f"{x:.1f}", f"{y + 5:.1f}", topic["number"])
        for (x, y), topic in zip(_apart(centres), topics, strict=True)
    ]
    label = _("A map with one numbered circle for each topic. Similar topics lie close together.")
    return drawing("map", WIDTH, HEIGHT, label, [border, *circles, *numbers])


def _apart(centres: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    """For each circle's number, the nearest place where it covers no earlier one."""
    places: list[tuple[float, float]] = []

    def is_free(x: float, y: float) -> bool:
        inside = ACROSS < x < WIDTH - ACROSS and DOWN < y < HEIGHT - DOWN
        return inside and all(abs(x - a) > ACROSS - 1 or abs(y - b) > DOWN - 1 for a, b in places)

    for x, y in centres:
        places.append(next(((x + dx, y + dy) for dx, dy in MOVES if is_free(x + dx, y + dy)), (x, y)))
    return places


def curve(points: Sequence[Document], proposed: int) -> SafeString:
    frame = _frame([point["coherence"] for point in points])
    numbers = [point["topics"] for point in points]
    places = [(frame.x(column), frame.y(point["coherence"])) for column, point in enumerate(points)]
    chosen = numbers.index(proposed)
    # Where the numbers would touch, some are left out, and never the proposed one.
    every = ceil((LETTER * len(str(max(numbers))) + 3) / frame.step)
    names = ["" if (column - chosen) % every else str(number) for column, number in enumerate(numbers)]
    third = 3 * (2 * chosen + 1) // (2 * len(points))
    shapes = [
        frame.axes(names),
        format_html(
            '<text x="{}" y="{}" font-size="11" text-anchor="middle">{}</text>'
            '<text transform="translate(11 {}) rotate(-90)" font-size="11" text-anchor="middle">{}</text>',
            frame.x((len(points) - 1) / 2),
            frame.height - 5,
            _("Number of topics"),
            frame.y((frame.low + frame.high) / 2),
            _("Coherence"),
        ),
        format_html(
            '<polyline points="{}" fill="none" stroke="{}" stroke-width="2"/>', " ".join(map(",".join, places)), BLUE
        ),
        *(format_html('<circle cx="{}" cy="{}" r="3" fill="{}"/>', x, y, BLUE) for x, y in places),
        format_html(
            '<circle cx="{0}" cy="{1}" r="7" fill="none" stroke="{2}" stroke-width="2"/>'
            '<text x="{0}" y="{1}" dx="{3}" dy="-13" font-size="12" text-anchor="{4}" fill="{2}">{5}</text>',
            *places[chosen],
            ORANGE,
            8 * (third - 1),
            ("start", "middle", "end")[third],
            _("Proposed"),
        ),
    ]
    label = _("Coherence for each number of topics. It levels off at %(number)d.") % {"number": proposed}
    return drawing("curve", frame.width, frame.height, label, shapes)


def _frame(values: Sequence[float]) -> Frame:
    """A scale of round ticks around the values, with room for a word above the highest."""
    spread = max(max(values) - min(values), 0.03)
    gap = next((gap for gap in (0.01, 0.02, 0.05, 0.1, 0.2) if spread <= 4 * gap), 0.5)
    first, last = floor((min(values) - spread / 20) / gap), ceil((max(values) + spread / 6) / gap)
    ticks = [(step * gap, floatformat(step * gap, 2)) for step in range(first, last + 1)]
    return Frame(380, 210, len(values), first * gap, last * gap, ticks, left=54)
