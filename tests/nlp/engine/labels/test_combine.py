from dataclasses import replace

import pytest

from apps.nlp.engine.labels.combine import combine
from apps.nlp.engine.records import EMOTIONS, MOODS, Labels

PLAIN = Labels("neutral", 0.8, 0.5, dict.fromkeys(EMOTIONS, 0.25), dict.fromkeys(MOODS, 0.0), False, False, False, {})
PRAISE = replace(PLAIN, sentiment="positive", positive=0.9)
BLAME = replace(PLAIN, sentiment="negative", positive=0.1)


def test_a_text_without_sentences_is_a_neutral_non_answer():
    whole = combine([], [])
    assert (whole.sentiment, whole.positive, whole.non_answer) == ("neutral", 0.5, True)


def test_one_sentence_speaks_for_its_text():
    assert combine([PRAISE], ["Good."]) == PRAISE


def test_a_long_complaint_outweighs_a_word_of_praise():
    assert combine([PRAISE, BLAME], ["Fine.", "word " * 20]).sentiment == "negative"


def test_equal_praise_and_blame_are_neutral():
    whole = combine([PRAISE, BLAME], ["Good.", "Bad."])
    assert (whole.sentiment, whole.positive) == ("neutral", pytest.approx(0.5))


def test_facts_do_not_drown_an_opinion():
    assert combine([PLAIN, PLAIN, PRAISE], ["A fact."] * 3).sentiment == "positive"


def test_flags_carry_over_but_a_non_answer_needs_every_sentence():
    first = replace(PLAIN, non_answer=True, alerts={"abuse": 0.2})
    second = replace(PLAIN, suggestion=True, about_staff=True, alerts={"abuse": 0.7, "distress": 0.3})
    whole = combine([first, second], ["a", "b"])
    assert (whole.suggestion, whole.about_staff, whole.non_answer) == (True, True, False)
    assert whole.alerts == {"abuse": 0.7, "distress": 0.3}


def test_a_text_is_as_severe_as_its_gravest_sentence():
    sentences = [replace(PLAIN, severity=severity) for severity in ("mild", "urgent", "serious", "")]
    assert combine(sentences, ["a"] * 4).severity == "urgent"
    assert combine([PLAIN, PLAIN], ["a"] * 2).severity == ""
