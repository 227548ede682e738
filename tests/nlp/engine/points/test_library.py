from itertools import islice

import pytest

from apps.nlp.engine import shipped
from apps.nlp.engine.aspects.codebook import default_codebook
from apps.nlp.engine.points import library
from apps.nlp.engine.records import LANGUAGES, EngineError

POINTS = library.shipped_points()
PARKING = {"label": "The car park is full", "stance": "change", "examples": ["a", "b", "c"]}


def test_each_point_has_its_own_id_and_its_own_column_in_the_matcher():
    assert len(library.library()) == len(POINTS) == len(shipped.arrays("points")["bias"])


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_point_has_a_label_of_its_own_in_each_language(language):
    assert len({point.labels[language].strip() for point in POINTS} - {""}) == len(POINTS)


def test_each_point_has_a_side_and_an_aspect_of_the_default_codebook():
    assert {point.stance for point in POINTS} == {"keep", "change"}
    assert {point.aspect for point in POINTS} <= {aspect.name for aspect in default_codebook("en")}


def test_broader_points_exist_take_the_same_side_and_end_in_something_to_act_on():
    known = library.library()
    for point in POINTS:
        own, *broader = islice(library.lineage(point.id, known), len(known))
        assert own not in broader
        assert all(known[each].stance == point.stance and not known[each].overall for each in broader), own
        # Or sentences that colleagues may read would add up to a statement about staff.
        assert point.about_staff or not any(known[each].about_staff for each in broader), own


def test_an_own_point_is_tidied_and_known_by_its_label_however_that_is_typed():
    (point,) = library.parse(
        [
            PARKING
            | {"label": " The  car park is FULL", "stance": " Change", "examples": [*"abca "], "about_staff": None}
        ]
    )
    assert (point.label("el"), point.examples, point.about_staff) == ("The car park is FULL", ("a", "b", "c"), False)
    assert (point.id, point.stance) == (library.parse([PARKING])[0].id, "change")
    assert list(library.library([point]).values()) == [*POINTS, point]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (PARKING, "is a list of 1 to"),
        ([], "is a list of 1 to"),
        ([PARKING] * (library.MOST_OWN + 1), "is a list of 1 to"),
        (["parking"], "Point 1 must be an object such as"),
        ([PARKING, PARKING | {"label": " "}], "Point 2 has no label"),
        ([PARKING | {"label": {"en": "Parking"}}], "its label must be text"),
        ([PARKING | {"label": "x" * (library.LONGEST_LABEL + 1)}], "its label is longer than"),
        ([PARKING | {"stance": "note"}], '"keep" or "change"'),
        ([PARKING | {"stance": ["keep"]}], '"keep" or "change"'),
        ([PARKING | {"examples": "a b c"}], "must be a list of texts"),
        ([PARKING | {"examples": ["a", "b", "\0"]}], "must be text"),
        ([PARKING | {"examples": ["a", "a ", "b", ""]}], "different examples"),
        ([PARKING | {"examples": ["a"] * (library.MOST_EXAMPLES + 1)}], "number more than"),
        ([PARKING | {"about_staff": "no"}], "true or false"),
        ([PARKING | {"side": "keep"}], "unknown field 'side'. Use label, stance"),
        ([PARKING, PARKING | {"label": "THE CAR PARK IS FULL"}], "Two points have the label"),
    ],
)
def test_a_bad_file_of_points_gets_one_clear_message(data, message):
    with pytest.raises(EngineError, match=message):
        library.parse(data)
