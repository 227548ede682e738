"""The quality of the shipped heads, on model-written sentences that they were not trained on."""

import pytest

from apps.nlp.engine.labels.heads import MILD
from apps.nlp.engine.records import LANGUAGES
from apps.nlp.engine.text import fold
from training.labels_examples import written
from training.labels_score import alert_scores, calibration_error, flag_score, label


@pytest.fixture(scope="module")
def pairs():
    return label(list(written("held-out")))


def test_no_held_out_sentence_is_trained_on():
    def keys(*sources):
        return {(row.language, fold(row.text).strip(" .!") or row.text) for each in sources for row in written(each)}

    assert keys("held-out") & keys("course", "general") == set()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", ["suggestion", "non_answer"])
def test_suggestions_and_non_answers_reach_their_f1(pairs, language, name):
    _, _, f1, positives = flag_score([pair for pair in pairs if pair[0].language == language], name)
    assert positives >= 50
    assert f1 >= 0.8


@pytest.mark.parametrize("language", LANGUAGES)
def test_alerts_find_nine_serious_cases_in_ten_and_most_mild_ones_and_are_quiet_on_others(pairs, language):
    own = [pair for pair in pairs if pair[0].language == language]
    quiet, caught = alert_scores(own)
    _, serious = alert_scores([pair for pair in own if not any(pair[0].labels[name][0] for name in MILD)])
    assert serious >= 0.9
    assert caught >= 0.8
    assert quiet >= 0.95


def test_nine_in_ten_sentences_about_staff_are_noticed(pairs):
    assert flag_score(pairs, "about_staff")[1] >= 0.9


def test_confidence_in_a_sentiment_is_close_to_how_often_it_is_right(pairs):
    assert calibration_error(pairs) < 0.08
