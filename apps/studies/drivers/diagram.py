"""Where the boxes and arrows of the path diagram go. templates/studies/drivers/diagram.svg draws them."""

from math import hypot
from textwrap import wrap
from typing import Any

WIDTH, ROW = 900, 64
AFFECT_X, SATISFACTION_X, OVAL_X, OVAL_Y = 450, 770, 78, 34
GOOD, BAD, PLAIN = "#1f65a3", "#a8480a", "#66727e"
HEAD = 9

Point = tuple[float, float]
Shape = dict[str, Any]


def layout(result: dict[str, Any]) -> Shape:
    """Topics stand on the left and the measures of each oval below or above it, so that no arrows cross."""
    *topics, link = result["paths"]
    affect, satisfaction = result["blocks"]
    body = max(len(topics), 4) * ROW
    middle, floor = body / 2, body + 50
    boxes, arrows = [], []
    for row, path in enumerate(topics):
        y = middle + (row - (len(topics) - 1) / 2) * ROW
        boxes.append(_box((100, y), 196, wrap(path["name"].rpartition(" → ")[0], 24, max_lines=2, placeholder="…")))
        arrows.append(_arrow((198, y), _rim((AFFECT_X, middle), (198, y)), path, labelled=True))
    arrows.append(_arrow((AFFECT_X + OVAL_X, middle), (SATISFACTION_X - OVAL_X, middle), link, labelled=True))
    for column, indicator in enumerate(affect["indicators"]):
        x = AFFECT_X + (column - (len(affect["indicators"]) - 1) / 2) * 126
        boxes.append(_box((x, floor + 22), 120, [indicator["name"]], indicator["weight"]["value"]))
        start = (x, floor)
        arrows.append(_arrow(start, _rim((AFFECT_X, middle), ((x + AFFECT_X) / 2, floor)), indicator["weight"]))
    for column, indicator in enumerate(satisfaction["indicators"]):
        x = SATISFACTION_X - 25 + (column - (len(satisfaction["indicators"]) - 1) / 2) * 154
        boxes.append(_box((x, middle - 102), 148, [indicator["name"]], indicator["loading"]["value"]))
        arrows.append(_arrow(_rim((SATISFACTION_X, middle), (x, middle - 80)), (x, middle - 80), indicator["loading"]))
    ovals = [
        {"x": x, "y": round(middle), "rx": OVAL_X, "ry": OVAL_Y, "name": block["name"], "r2": block["r2"]["value"]}
        for x, block in ((AFFECT_X, affect), (SATISFACTION_X, satisfaction))
    ]
    return {"width": WIDTH, "height": floor + 48, "boxes": boxes, "arrows": arrows, "ovals": ovals}


def _box(centre: Point, width: int, lines: list[str], value: float | None = None) -> Shape:
    x, y = map(round, centre)
    first = y + 5 - 8 * (len(lines) + (value is not None) - 1)
    texts = [{"y": first + 16 * number, "text": line} for number, line in enumerate(lines)]
    return {"left": x - width // 2, "top": y - 22, "width": width, "x": x, "y": y, "texts": texts, "value": value}


def _rim(centre: Point, towards: Point) -> Point:
    dx, dy = towards[0] - centre[0], towards[1] - centre[1]
    scale = hypot(dx / OVAL_X, dy / OVAL_Y)
    return centre[0] + dx / scale, centre[1] + dy / scale


def _arrow(start: Point, end: Point, figure: dict[str, Any], *, labelled: bool = False) -> Shape:
    length = hypot(end[0] - start[0], end[1] - start[1])
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    neck = (end[0] - HEAD * dx, end[1] - HEAD * dy)
    head = (end, (neck[0] - dy * HEAD / 2, neck[1] + dx * HEAD / 2), (neck[0] + dy * HEAD / 2, neck[1] - dx * HEAD / 2))
    # Only the labelled arrows are links that were tested, and the findings have the last word on those.
    sure = not labelled or (figure["confirmed"] and figure["low"] * figure["high"] > 0)
    x, y = round(start[0] + 0.4 * length * dx), round(start[1] + 0.4 * length * dy)
    return {
        "line": _points(start, neck),
        "head": _points(*head),
        "colour": (GOOD if figure["value"] > 0 else BAD) if sure and labelled else PLAIN,
        "width": f"{1 + 4 * min(abs(figure['value']), 1) * labelled:.1f}",
        "sure": sure,
        "label": {"x": x, "y": y, "value": figure["value"]} if labelled else None,
    }


def _points(*points: Point) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
