import pytest

from apps.nlp.engine.drivers.classes import Satisfaction
from apps.nlp.models import Sentence
from apps.studies import evidence
from apps.studies.drivers.selection import satisfaction
from apps.surveys.models import Answer
from apps.surveys.ratings import Counts
from tests.studies import university


def test_satisfaction_pools_scales_and_takes_the_institutions_boundaries(institution):
    given = [Counts((0, 0, 0, 1, 3)), Counts((0, 0, 0, 0, 0, 0, 0)), Counts((1, 3))]
    assert satisfaction(given) == Satisfaction(pytest.approx((3.75 + 3) / 8), "AA")
    institution.strength_bound = 0.9
    assert satisfaction(given).quality == "A"


def test_a_quotation_marks_where_a_sentence_was_withheld(institution):
    university.ask("parents", ["The labs were good. The exam was long. It was a waste of time. The book was dear."])
    university.analyse()
    Sentence.objects.filter(masked__contains="exam").update(state=Sentence.State.WITHHELD)
    assert evidence.texts([Answer.objects.get().pk]) == [
        "The labs were good. […] It was a waste of time. The book was dear."
    ]
