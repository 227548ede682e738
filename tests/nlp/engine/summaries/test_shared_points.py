import math
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.nlp.engine.points.library import lineage
from apps.nlp.engine.points.matcher import LIKELY
from apps.nlp.engine.records import Point
from apps.nlp.engine.summaries.shared_points import (
    EVIDENCE,
    LEAST_SHARE,
    MOST_OF_A_STANCE,
    leading,
    shared_points,
)
from tests.nlp.engine.summaries.statements import authors, made

POINTS = [
    Point("great", "keep", {"en": "Great"}, overall=True),
    Point("clear", "keep", {"en": "Clear", "el": "Σαφές"}),
    Point("materials", "change", {"en": "Materials"}),
    Point("slides", "change", {"en": "Slides"}, broader="materials"),
    Point("book", "change", {"en": "Book"}, broader="materials"),
    Point("index", "change", {"en": "Index"}, broader="book"),
]
LIBRARY = {point.id: point for point in POINTS}
WHOLE = "the lectures were clear and easy to follow throughout"


def saying(*points, chance=1.0):
    """A student for each point."""
    return [made(f"s{author}", author, points={point: chance}) for author, point in enumerate(points)]


def counts(statements, library=LIBRARY):
    return [(theme.point, theme.students) for theme in shared_points(statements, library, "en")]


@pytest.mark.parametrize(("language", "label"), [("el", "Σαφές"), ("en", "Clear"), ("it", "Clear")])
def test_a_point_has_its_own_side_and_a_label_that_quotes_nobody(language, label):
    statements = [replace(each, sentiment="negative") for each in saying("clear", "clear")]
    (theme,) = shared_points(statements, LIBRARY, language)
    assert (theme.label, theme.stance, theme.sources) == (label, "keep", ())


def test_one_student_makes_no_point_however_often_they_say_it():
    assert counts([replace(each, author=0) for each in saying(*["clear"] * 9)]) == []


def test_a_student_counts_once():
    statements = [replace(each, author=each.author % 2) for each in saying(*["clear"] * 5)]
    (theme,) = shared_points(statements, LIBRARY, "en")
    assert (len(theme.members), theme.students) == (5, 2)


def test_two_students_must_both_be_plain_and_three_less_so():
    assert counts(saying("clear", "clear", chance=EVIDENCE / 2)) == [("clear", 2)]
    assert counts(saying("clear", "clear", chance=EVIDENCE / 2 - 0.01)) == []
    assert counts(saying("clear", "clear", "clear", chance=EVIDENCE / 2 - 0.01)) == [("clear", 3)]


def test_a_large_class_needs_more_students_for_a_point():
    silent = [replace(made("fine", 0), author=author) for author in range(10, 10 + math.ceil(3 / LEAST_SHARE))]
    assert counts(saying("clear", "clear", *["slides"] * 5) + silent) == [("slides", 5)]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("slides book", [("materials", 2)]),
        ("index book", [("book", 2)]),
        ("index slides", [("materials", 2)]),
        ("slides slides", [("slides", 2)]),
        ("slides slides book", [("slides", 2)]),
        ("index index index book materials", [("index", 3)]),
        ("index index " + "materials " * 5, [("materials", 7), ("index", 2)]),
    ],
)
def test_a_broader_point_takes_over_from_small_narrower_ones_and_is_listed_beside_one_only_if_it_adds_many(
    said, expected
):
    assert counts(saying(*said.split())) == expected


def test_the_largest_comes_first_and_overall_praise_last():
    statements = saying(*["great"] * 9, "clear", "clear", "slides", "slides", "slides")
    assert counts(statements) == [("slides", 3), ("clear", 2), ("great", 9)]


def test_a_sentence_counts_towards_each_of_its_points():
    statements = [made(f"s{author}", author, points={"clear": 1, "slides": 1}) for author in range(2)]
    assert counts(statements) == [("clear", 2), ("slides", 2)]


def test_a_match_to_a_point_that_has_since_been_deleted_is_ignored():
    assert counts(saying("gone", "gone", "clear", "clear")) == [("clear", 2)]


def test_a_long_list_loses_its_smallest_but_neither_the_other_side_nor_overall_praise():
    many = {f"p{n}": Point(f"p{n}", "keep", {"en": f"P{n}"}) for n in range(MOST_OF_A_STANCE)}
    themes = shared_points(saying(*[*many] * 3, *["clear", "slides", "great"] * 2), LIBRARY | many, "en")
    assert {theme.point for theme in leading(themes, LIBRARY | many)} == {*many, "slides", "great"}


def test_a_hidden_point_is_never_listed_but_its_students_still_make_the_broader_one():
    hiding = LIBRARY | {"slides": replace(LIBRARY["slides"], hidden=True)}
    assert counts(saying("slides", "slides"), hiding) == [("materials", 2)]


@pytest.mark.parametrize(
    "worse",
    [
        made(f"{WHOLE} a", 0, points={"clear": LIKELY}),
        made(f"{WHOLE} b", 0, points={"clear": 1, "slides": 1}),
        made(f"and {WHOLE}", 0, points={"clear": 1}),
        made("clear", 0, points={"clear": 1}),
        made(f"{WHOLE} c", 0, points={"clear": 1}, language="it"),
    ],
    ids=["doubtful", "says more", "leans on another", "bare", "foreign"],
)
def test_the_sentence_that_makes_a_point_most_plainly_comes_first(worse):
    plain = [made(f"{WHOLE} {author}", author, points={"clear": 1}) for author in range(1, 9)]
    (theme,) = shared_points([worse, *plain], LIBRARY, "en")
    assert theme.members[-1] == 0


matches = st.dictionaries(st.sampled_from([*LIBRARY, "gone"]), st.sampled_from([LIKELY, 0.75, 0.95, 1.0]), max_size=3)


@settings(max_examples=80)
@given(st.lists(st.tuples(st.integers(0, 6), matches), max_size=14))
def test_only_those_who_made_a_point_are_counted_and_nobody_is_lost_from_a_plain_one(rows):
    statements = [made(f"s{at}", author, points=points) for at, (author, points) in enumerate(rows)]
    themes = {theme.point: theme for theme in shared_points(statements, LIBRARY, "en")}
    for point, theme in themes.items():
        assert theme.students == len(authors(theme, statements)) >= 2
        making = {
            at for at, (_, own) in enumerate(rows) for one in own if one in LIBRARY and point in lineage(one, LIBRARY)
        }
        assert set(theme.members) == making
    for point in ("great", "clear", "slides", "index"):
        if len({author for author, points in rows if points.get(point) == 1}) >= 2:
            assert set(themes[point].members) == {at for at, (_, points) in enumerate(rows) if point in points}
