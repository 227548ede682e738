import random
from dataclasses import replace

import pytest

from apps.nlp.engine.analyser import Analyser
from apps.nlp.engine.first_pass import encode_masked
from apps.nlp.engine.labels.heads import Heads
from apps.nlp.engine.labels.refit import LEAST_LABELS
from apps.nlp.engine.points.clause_rows import InContext
from apps.nlp.engine.points.corrections import Corrected, refit
from apps.nlp.engine.points.matcher import Matcher
from tests.nlp.engine.analysers import CODEBOOK, only, shared

FRAMES = ["The Aquarium was {}.", "Our Aquarium is {}.", "I found the Aquarium {}.", "Honestly, the Aquarium felt {}."]
WORDS = ["grim", "awful", "dreadful", "bad", "horrible", "miserable", "dire", "terrible", "nasty", "poor", "a pain"]


@pytest.fixture(scope="module")
def corrections():
    """On this campus the Aquarium is a lecture room."""
    texts = [frame.format(word) for frame in FRAMES for word in WORDS]
    return [
        Corrected(InContext(encoded.vector, encoded.clauses, "general"), text, ["room"])
        for text, encoded in zip(texts, encode_masked([(text, "en") for text in texts]), strict=True)
    ]


@pytest.fixture(scope="module")
def learnt(corrections):
    return refit(Heads.shipped(), [], corrections)


def points(analyser, text):
    return {match.point for match in only(analyser, text).points}


def test_corrections_teach_local_usage_and_leave_the_rest(corrections, learnt):
    score = learnt.scores["points"]
    assert learnt.adopt
    assert score.trained_on + score.tested_on == len(corrections)
    taught = Analyser(codebook=CODEBOOK, heads=Heads.from_bytes(learnt.heads.to_bytes()))
    assert "room" in points(taught, "That Aquarium is rubbish.") - points(shared(), "That Aquarium is rubbish.")
    for text in ("The exams are far too hard.", "The textbook was awful.", "She explains things clearly."):
        assert points(taught, text) == points(shared(), text)


def test_neither_their_order_nor_a_point_that_has_since_been_deleted_changes_anything(corrections, learnt):
    shuffled = [
        replace(each, points=["gone", "room"]) for each in random.Random(0).sample(corrections, len(corrections))
    ]
    assert refit(Heads.shipped(), [], shuffled).heads.to_bytes() == learnt.heads.to_bytes()


def test_a_refit_that_scores_no_better_is_not_adopted(corrections):
    found = Matcher().match([each.sentence for each in corrections])
    agreed = [
        replace(each, points=[match.point for match in own]) for each, own in zip(corrections, found, strict=True)
    ]
    result = refit(Heads.shipped(), [], agreed)
    assert (result.adopt, list(result.scores)) == (False, ["points"])
    assert result.heads is Heads.shipped()


def test_too_few_corrections_or_those_of_one_student_teach_nothing(corrections):
    assert refit(Heads.shipped(), [], corrections[: LEAST_LABELS - 1]).scores == {}
    assert refit(Heads.shipped(), [], [replace(each, author="one") for each in corrections]).scores == {}
