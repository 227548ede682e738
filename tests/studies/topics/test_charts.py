from itertools import combinations
from math import dist
from xml.etree import ElementTree

import pytest
from django.utils import translation

from apps.studies.topics import charts


def topic_map(*topics):
    rows = [{"number": n, "point": point, "share": share} for n, (point, share) in enumerate(topics, 1)]
    return ElementTree.fromstring(charts.topic_map(rows))


def curve(values, proposed):
    points = [{"topics": n, "coherence": value} for n, value in enumerate(values, 2)]
    return ElementTree.fromstring(charts.curve(points, proposed))


def numbers(element, *names):
    return tuple(float(element.get(name)) for name in names)


def circles(chart):
    return [numbers(circle, "cx", "cy", "r") for circle in chart.iter("circle")]


def texts(chart):
    return [text.text for text in chart.iter("text") if text.text]


def ticks(chart):
    return {text.text: float(text.get("y")) for text in chart.iter("text") if text.get("dx") == "-6"}


def holds_its_circles(chart):
    width, height = numbers(chart, "width", "height")
    return all(r <= x <= width - r and r <= y <= height - r for x, y, r in circles(chart))


def test_the_map_keeps_distances_and_gives_each_topic_an_area_by_its_share():
    chart = topic_map(([0, 0], 0.64), ([0.4, 0], 0.2), ([0, 0.3], 0.16))
    first, second, third = circles(chart)
    assert dist(first[:2], second[:2]) / dist(first[:2], third[:2]) == pytest.approx(4 / 3, rel=0.01)
    assert second[0] > first[0] and third[1] < first[1]
    assert first[2] == 2 * third[2]
    assert texts(chart) == ["1", "2", "3"]
    assert chart.get("role") == "img" and chart.get("aria-label").startswith("A map")


@pytest.mark.parametrize(
    "topics",
    [
        [([0, 0], 1)],
        [([-0.2, 0], 0.99), ([0.2, 0], 0.01)],
        [([0, -0.2], 1), ([0, 0.2], 0)],
        [([0.1, 0.1], 0.5)] * 2,
        [([0, 0], 0.02)] * 30 + [([1, 1], 0.4)],
    ],
    ids=["one", "lopsided", "empty", "coinciding", "crowded corner"],
)
def test_the_map_shows_every_circle_whole_and_every_number_by_itself(topics):
    chart = topic_map(*topics)
    assert len(circles(chart)) == len(topics) and holds_its_circles(chart)
    places = [numbers(text, "x", "y") for text in chart.iter("text")]
    assert all(10 < x < charts.WIDTH - 10 and 12 < y < charts.HEIGHT for x, y in places)
    assert all(abs(x - a) >= 18 or abs(y - b) >= 13 for (x, y), (a, b) in combinations(places, 2))


def test_the_curve_puts_each_point_on_its_scale_and_rings_the_proposed_one():
    chart = curve([0.4, 0.5, 0.6, 0.55], proposed=4)
    *points, ring = circles(chart)
    assert [y for _, y, _ in points] == [ticks(chart)[value] for value in ("0.40", "0.50", "0.60", "0.55")]
    assert ring[:2] == points[2][:2]
    assert texts(chart)[-7:] == ["2", "3", "4", "5", "Number of topics", "Coherence", "Proposed"]
    assert chart.get("aria-label").endswith("It levels off at 4.")


@pytest.mark.parametrize("values", [[0.5], [0.5, 0.5, 0.5], [0.0, 0.0], [0.50001, 0.50002], [0.0, 1.0], [-0.1, 0.3]])
def test_any_curve_has_a_scale_and_fits_its_frame(values):
    chart = curve(values, proposed=2)
    assert 2 <= len(ticks(chart)) == len(chart.findall("path")) <= 7
    assert len(circles(chart)) == len(values) + 1 and holds_its_circles(chart)


def test_a_long_curve_names_fewer_columns_but_always_the_proposed_one():
    named = [int(text) for text in texts(curve([0.5] * 39, proposed=17)) if text.isdigit()]
    assert named == list(range(3, 41, 2))


@pytest.mark.parametrize("language", ["el", "es", "it"])
def test_only_the_figures_that_people_read_have_decimal_commas(language):
    with translation.override(language):
        chart, circled = curve([0.4, 0.6], proposed=3), topic_map(([0, 0], 0.7), ([1, 1], 0.3))
    assert "0,50" in ticks(chart)
    assert holds_its_circles(chart) and holds_its_circles(circled)


def test_labels_are_text_and_never_markup(monkeypatch):
    monkeypatch.setattr(charts, "_", lambda text: f'<b title="&">{text}')
    chart = curve([0.4, 0.6], proposed=3)
    assert '<b title="&">Proposed' in texts(chart)
    assert chart.get("aria-label").startswith('<b title="&">')
    assert topic_map(([0, 0], 1)).get("aria-label").startswith('<b title="&">')
