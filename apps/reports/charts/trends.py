"""Estimates and their intervals: over the years, and one to a table's row."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil, floor
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString

from .frame import LETTER, Frame, drawing

# Colour is never the only clue: each line's points carry its number.
COLOURS = ("#17456b", "#b84e0b", "#2f7d5b", "#7a4ea3", "#6d5500", "#a3235f")


def _frame(lines: Sequence[Sequence[Any]], scale: range, *, large: bool) -> Frame:
    width, height = (760, 330) if large else (380, 210)
    estimates = [point.estimate for line in lines for point in line if point.estimate]
    if scale:
        # The large chart leaves out the unused foot of the scale, so that its intervals can be told apart.
        least = scale[0]
        if large:
            least = min(floor(min((one.low for one in estimates), default=least)), scale[(len(scale) - 1) // 2])
        ticks = [(float(point), str(point)) for point in range(least, scale.stop, 1 + (len(scale) - 1) // 11)]
        return Frame(width, height, len(lines[0]), least, scale[-1], ticks)
    fifths = max(ceil(max((one.high for one in estimates), default=1) * 5), 1)
    ticks = [(fifth / 5, f"{20 * fifth}%") for fifth in range(fifths + 1)]
    return Frame(width, height, len(lines[0]), 0, fifths / 5, ticks)


def _cut(name: str, room: int) -> str:
    return name if len(name) <= room else "…" + name[1 - room :]


def is_drawn(point: Any) -> bool:
    """A figure for a few of the modules is kept to the tables, which say so beside it."""
    return bool(point.estimate) and not point.coverage.thin


def _line(frame: Frame, points: Sequence[Any], colour: str, shift: float, number: object) -> Iterator[SafeString]:
    drawn = [(frame.x(column, shift), point) for column, point in enumerate(points) if is_drawn(point)]
    for (start, old), (end, new) in pairwise(drawn):
        if new.joined:
            ends = (start, frame.y(old.estimate.value), end, frame.y(new.estimate.value))
            yield format_html('<path d="M{} {}L{} {}" stroke="{}" stroke-width="2" fill="none"/>', *ends, colour)
    for x, point in drawn:
        yield format_html(
            '<path d="M{0} {1}V{2}" stroke="{4}" stroke-opacity=".3" stroke-width="12"/>'
            '<circle cx="{0}" cy="{3}" r="{5}" fill="{4}" stroke="#fff"/>'
            '<text x="{0}" y="{3}" dy="3.5" font-size="10" text-anchor="middle" fill="#fff">{6}</text>',
            x,
            *map(frame.y, (point.estimate.low, point.estimate.high, point.estimate.value)),
            colour,
            7.5 if number else 4,
            number,
        )


def trend(
    lines: Sequence[Sequence[Any]], scale: range, label: str, *, names: Sequence[str], first: int = 0
) -> SafeString:
    """Each line is a list of points. From `first`, lines are numbered; without it, there is one in a small frame."""
    frame = _frame(lines, scale, large=bool(first))
    apart = min(16, frame.step / (len(lines) + 1))
    shapes = [
        shape
        for place, line in enumerate(lines)
        for shape in _line(
            frame, line, COLOURS[place], apart * (place - (len(lines) - 1) / 2), first + place if first else ""
        )
    ]
    room = max(int(frame.step / 3.2), 4)
    axes = frame.axes([_cut(name, room) for name in names], staggered=max(map(len, names)) * LETTER > frame.step)
    return drawing("trend", frame.width, frame.height, label, [axes, *shapes])


def marker(number: int) -> SafeString:
    return format_html(
        '<svg class="marker" viewBox="0 0 18 18" width="18" height="18" aria-hidden="true">'
        '<circle cx="9" cy="9" r="9" fill="{}"/>'
        '<text x="9" y="13" font-size="11" text-anchor="middle" fill="#fff">{}</text></svg>',
        COLOURS[(number - 1) % len(COLOURS)],
        number,
    )


def interval(estimate: Any, before: Any = None, highest: float = 1) -> SafeString:
    """A dot on its whole scale, within its interval. An earlier figure is a ring. The row's text says the same."""
    low, high = (estimate.first, estimate.first + estimate.points - 1) if estimate.points else (0, highest)

    def x(value: float) -> str:
        return f"{6 + 128 * (min(value, high) - low) / (high - low):.1f}"

    steps = min(estimate.points, 11) - 1 if estimate.points else 1
    ticks = "".join(f"M{x(low + (high - low) * step / steps)} 5v8" for step in range(steps + 1))
    ring = (
        format_html('<circle cx="{}" cy="9" r="3.5" fill="#fff" stroke="#55626f"/>', x(before.value)) if before else ""
    )
    return format_html(
        '<svg class="interval" viewBox="0 0 140 18" width="140" height="18" aria-hidden="true">'
        '<path d="M6 9H134{}" stroke="#c5ced7" fill="none"/><path d="M{} 9H{}" stroke="#8fb4d6" stroke-width="7"/>'
        '{}<circle cx="{}" cy="9" r="4.5" fill="#17456b"/></svg>',
        ticks,
        x(estimate.low),
        x(estimate.high),
        ring,
        x(estimate.value),
    )


def column(height: float, *, good: bool) -> SafeString:
    """One of a row of small columns, from 0 to 1. Its figure stands beside it."""
    size = max(22 * height, 0.6)
    return format_html(
        '<svg class="column" viewBox="0 0 26 22" width="26" height="22" aria-hidden="true">'
        '<rect y="{}" width="26" height="{}" fill="{}"/></svg>',
        f"{22 - size:.1f}",
        f"{size:.1f}",
        "#7aabd8" if good else "#e8975a",
    )
