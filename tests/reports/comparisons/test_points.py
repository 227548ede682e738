"""What students said across modules and years, and the limits at which a module is listed."""

import pytest

from apps.accounts.models import Institution, current_institution
from apps.nlp.models import Sentence
from tests import factories as f
from tests.reports.comparisons.history_scenes import analyse, by_code, director, document, rated, taught
from tests.reports.scenes import approve, documents


def saying(size, **points):
    """So many students make each point, and the rest write something that makes none."""
    texts = [f"negative|{point}|Of {point} {n}" for point, many in points.items() for n in range(many)]
    return [{3: 3 + place % 2, 4: text} for place, text in enumerate([*texts, *["neutral|Other|Plain"] * size][:size])]


@pytest.fixture
def reader(institution):
    taught("A", 2022, saying(30, exams_hard=6, feedback_late=1))
    taught("B", 2022, saying(30, exams_hard=6, room=5))
    taught("A", 2023, saying(30, exams_hard=5, feedback_late=15))
    taught("B", 2023, saying(30, exams_hard=5, feedback_late=1, clear=4))
    analyse()
    return director()


def test_points_come_by_size_with_their_share_their_trend_and_where_they_are_concentrated(reader):
    complaints, praise = (side["rows"] for side in document(reader, "points")["sides"])
    assert [(row["point"], row["estimate"].counts) for row in (*complaints, *praise)] == [
        ("feedback_late", (44, 16)),
        ("exams_hard", (50, 10)),
        ("clear", (56, 4)),
    ]
    assert [point.estimate.value for point in complaints[0]["points"]] == [1 / 60, 16 / 60]
    assert [row["change"].verdict for row in complaints] == ["rose", "noise"]
    assert [[(one["code"], one["students"]) for one in row["concentrated"]] for row in complaints] == [[("A", 15)], []]


def test_why_names_the_points_that_grew_and_those_that_faded(reader):
    why = {
        (side["stance"], side["grew"]): [row["point"] for row in side["rows"]]
        for side in document(reader, "points")["why"]
    }
    assert why == {
        ("change", True): ["feedback_late"],
        ("keep", True): ["clear"],
        ("change", False): ["room", "exams_hard"],
    }


def test_a_points_sentences_can_be_searched_in_any_case_and_by_module(reader):
    def found(**query):
        return [one.text for one in document(reader, "sentences", point="feedback_late", **query)["sentences"]]

    assert (len(found()), found(q="LÁTE 14")) == (16, ["Of feedback_late 14"])
    assert found(module=f.m.Module.objects.get(code="B").pk) == ["Of feedback_late 0"]
    assert f.client(reader).get(f.url("aspect_sentences"), {"point": "nonsense"}).status_code == 404
    page = f.client(reader).get(f.url("aspect_sentences"), {"point": "feedback_late"}).text
    assert "16 of 60 students" in page
    summary = document(reader, "sentences", aspect="Feedback")["summary"]
    assert [(row["point"], row["estimate"].counts[1]) for row in summary] == [("feedback_late", 16)]


def test_a_module_whose_complaint_clearly_grew_is_worth_watching_though_its_rating_held(reader):
    (row,) = document(reader, "attention")["watch"]
    assert [(one["kind"], one["reference"], one["value"]) for one in row["reasons"]] == [("grew", 1 / 30, 0.5)]
    assert [one["point"] for one in row["complaints"]] == ["feedback_late"]


def test_comments_from_before_there_were_points_are_no_base_for_a_share(reader):
    Sentence.objects.filter(answer__response__survey__term=f.term(2022)).update(analysed_with="", points=[])
    row = document(reader, "points")["sides"][0]["rows"][0]
    assert ([point.estimate is None for point in row["points"]], row["change"]) == ([True, False], None)


def test_languages_add_up_and_an_aspect_is_criticised_only_by_a_point(institution):
    said = [
        "The workload is far too heavy.",
        "Ο φόρτος εργασίας είναι υπερβολικός.",
        "La carga de trabajo es excesiva.",
    ]
    listing = ["1 Group Project and 1 Individual Project", "There are two projects and a final."]
    f.respond(group := f.class_group(), [{5: text} for text in said + listing * 3])
    approve(group.offering)
    reader = director()
    page = f.client(reader).get(f.url("point_trends"), headers={"Accept-Language": "it"})
    (row,) = page.context["d"]["sides"][0]["rows"]
    (point,) = (report := documents(reader, scope="module")[0])["change"]
    assert row["label"] == point["labels"]["it"] != point["label"]
    assert row["estimate"].counts[1] == point["students"] == 3
    criticised = {one["aspect"]: one["estimate"].counts[1] for one in document(reader, "aspects")["tones"][0]["rows"]}
    assert criticised == {one["name"]: one["criticised"] for one in report["aspects"] if one["criticised"]}
    assert criticised == {"Workload and difficulty": 3}


@pytest.mark.parametrize(
    ("limits", "listed"),
    [
        ({}, {"FELL": ["fell"]}),
        ({"attention_fall": 0.7}, {}),
        ({"attention_fall": None, "attention_mean": 3.5}, {"FELL": ["under"]}),
        ({"attention_fall": None, "attention_rate": 25}, {"FEW": ["rate"]}),
    ],
)
def test_a_module_that_passes_one_of_the_institutions_limits_is_listed_even_by_chance(institution, limits, listed):
    taught("FELL", 2022, rated([1, 5, 5, 4, 4] * 2))
    taught("FELL", 2023, rated([1, 5, 4, 4, 2] * 2))
    for year in (2022, 2023):
        taught("FEW", year, rated([3, 4, 5] * 2))
    Institution.objects.update(**limits)
    current_institution().refresh_from_db()
    found = document(director(), "attention")
    assert {code: [one["kind"] for one in row["reasons"]] for code, row in by_code(found["watch"]).items()} == listed
    assert by_code(found["modules"])["FELL"]["change"].verdict == "noise"


def test_a_broader_point_has_the_same_number_for_a_year_whichever_year_is_chosen(institution):
    taught("A", 2022, saying(30, grading_harsh=6, grading_poor=5))
    taught("A", 2023, saying(30, grading_harsh=1, grading_poor=3))
    analyse()
    for year in (2022, 2023):
        rows = document(director(), "points", period=f.term(year).year_id)["sides"][0]["rows"]
        assert [point.estimate.counts[1] for point in rows[0]["points"]] == [11, 4]
