from dataclasses import replace

import pytest

from apps.nlp.engine.analyser import Analyser
from apps.nlp.engine.points.library import parse
from tests.nlp.engine.analysers import CODEBOOK, only, shared
from tests.nlp.engine.points.parking import PARKING, SAYING_SO

(POINT,) = parse([PARKING])


@pytest.fixture(scope="module")
def analyser():
    return Analyser(codebook=CODEBOOK, points=[POINT])


def points(analyser, text):
    return {match.point: match.chance for match in only(analyser, text).points}


@pytest.mark.parametrize(
    "text", [*SAYING_SO, "Δεν υπάρχουν αρκετές θέσεις στάθμευσης.", "No hay suficientes plazas de aparcamiento."]
)
def test_a_label_and_three_examples_find_other_wordings_in_any_language(analyser, text):
    assert POINT.id in points(analyser, text)


@pytest.mark.parametrize(
    "text", ["There are not enough worked examples.", "The exams are far too hard.", "She explains things clearly."]
)
def test_a_sentence_on_another_matter_keeps_its_points_and_gains_none(analyser, text):
    assert points(analyser, text) == points(shared(), text) != {}


def test_praise_of_the_same_matter_does_not_make_the_point(analyser):
    assert POINT.id not in points(analyser, "Parking is easy and there is always plenty of space.")


def test_an_own_point_about_staff_marks_its_sentences(analyser):
    about_staff = Analyser(codebook=CODEBOOK, points=[replace(POINT, about_staff=True)])
    assert [only(each, SAYING_SO[0]).labels.about_staff for each in (analyser, about_staff)] == [False, True]
