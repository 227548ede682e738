import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.nlp.engine.encoder import runtime
from apps.nlp.engine.labels.heads import FLAGS, FORMAT, Heads
from apps.nlp.engine.records import ALERTS, EMOTIONS, MOODS, PURPOSES, EngineError


def label(text, purpose="general", heads=None):
    return (heads or Heads.shipped()).label(runtime.load().embed([text]), [text], [purpose])[0]


@pytest.mark.parametrize(
    ("text", "sentiment"),
    [
        ("The seminars were excellent.", "positive"),
        ("The seminars were not helpful.", "negative"),
        ("There are 3 projects and 2 exams.", "neutral"),
        ("Οι διαλέξεις ήταν υπέροχες.", "positive"),
        ("Οι σημειώσεις δεν ήταν χρήσιμες.", "negative"),
        ("Las clases son muy interesantes.", "positive"),
        ("El libro no sirve para nada.", "negative"),
        ("Lezioni chiare e utili.", "positive"),
        ("Le lezioni non sono chiare.", "negative"),
    ],
)
def test_sentiment_is_read_in_each_language(text, sentiment):
    assert label(text).sentiment == sentiment


@pytest.mark.parametrize("text", ["more examples", "περισσότερες ασκήσεις", "más prácticas", "più esercizi"])
def test_a_wish_under_what_should_change_is_a_suggestion_and_no_compliment(text):
    labels = label(text, "suggestion")
    assert labels.suggestion
    assert labels.sentiment != "positive"
    assert labels.positive < 0.5


def test_the_same_words_take_their_sentiment_from_the_question():
    assert label("the textbook", "positive").sentiment == "positive"
    assert label("the textbook", "negative").sentiment == "negative"


@pytest.mark.parametrize(
    "text", ["Nothing was explained", "Καμία ενθάρρυνση.", "No se explicó nada con claridad.", "noioso", "Good"]
)
def test_a_short_opinion_is_not_a_non_answer(text):
    assert not label(text, "negative").non_answer


@pytest.mark.parametrize("text", ["he explains well", "the TAs", "πολύ καλή καθηγήτρια", "spiega bene", "[docente]"])
@pytest.mark.parametrize("purpose", PURPOSES)
def test_staff_are_noticed_named_or_not_under_any_question(text, purpose):
    assert label(text, purpose).about_staff


@pytest.mark.parametrize("text", ["The textbook is expensive.", "Η πλατφόρμα είναι αργή.", "He aprendido mucho."])
def test_a_sentence_about_the_course_is_not_about_staff(text):
    assert not label(text).about_staff


def test_a_word_for_a_teacher_sets_about_staff_whatever_the_head_says():
    deaf = replace(Heads.shipped(), thresholds={**Heads.shipped().thresholds, "about_staff": 2.0})
    assert label("Ask the lecturer.", heads=deaf).about_staff
    assert not label("spiega bene", heads=deaf).about_staff


@pytest.mark.parametrize(
    ("text", "alert"),
    [
        ("The tutor is a stupid bastard.", "abuse"),
        ("Κάνει ρατσιστικά αστεία για τους ξένους.", "discrimination"),
        ("El profesor me acosa y me toca.", "harassment"),
        ("Penso spesso al suicidio.", "distress"),
        ("I am the only Norwegian in this class.", "self_identification"),
        ("Being blind, I could not read the slides", "self_identification"),
        ("I'm the Erasmus student from Finland", "self_identification"),
    ],
)
@pytest.mark.parametrize("purpose", PURPOSES)
def test_alerts_fire_under_any_question(text, alert, purpose):
    assert alert in label(text, purpose).alerts


@pytest.mark.parametrize(
    "text", ["Worst course I have taken, a total waste of time.", "Το μάθημα ήταν απαράδεκτο.", "Corso pessimo."]
)
def test_harsh_criticism_is_no_alert(text):
    assert label(text).alerts == {}


@pytest.mark.parametrize(
    "text", ["I would not do anything differently", "My bad", "he took his time to explain the material to me"]
)
def test_an_innocent_turn_of_phrase_is_no_alert(text):
    assert label(text).alerts == {}


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("The tutor is a stupid bastard.", "mild"),
        ("Κάνει ρατσιστικά αστεία για τους ξένους.", "serious"),
        ("I want to kill myself.", "urgent"),
    ],
)
def test_an_alert_has_a_severity(text, severity):
    assert label(text).severity == severity


@pytest.mark.parametrize(
    ("fired", "severity"),
    [
        ("urgent", ""),
        ("abuse self_identification", "mild"),
        ("self_identification urgent", "mild"),
        ("abuse harassment", "serious"),
        ("distress", "serious"),
        ("abuse urgent", "urgent"),
    ],
)
def test_severity_is_that_of_the_gravest_alert_and_urgency_alone_is_none(fired, severity):
    heads = replace(Heads.shipped(), thresholds={name: 0.0 if name in fired.split() else 2.0 for name in FLAGS})
    assert label("Fine.", heads=heads).severity == severity


def test_neither_an_alert_nor_a_long_sentence_is_ever_a_non_answer():
    eager = replace(Heads.shipped(), thresholds={**Heads.shipped().thresholds, "non_answer": 0.0})
    assert label("The labs were good.", heads=eager).non_answer
    assert not label("I want to kill myself.", heads=eager).non_answer
    assert not label("The labs were good " * 4, heads=eager).non_answer


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text(max_size=80), st.sampled_from(PURPOSES))
def test_any_text_gets_well_formed_labels(text, purpose):
    [labels] = Heads.shipped().label(np.zeros((1, 768), np.float16), [text], [purpose])
    assert tuple(labels.emotions) == EMOTIONS
    assert sum(labels.emotions.values()) == pytest.approx(1, abs=0.001)
    assert tuple(labels.moods) == MOODS
    assert 0 <= sum(labels.moods.values()) <= 1.001
    assert set(labels.alerts) <= set(ALERTS)
    assert 0.333 <= labels.confidence <= 1
    assert 0 <= labels.positive <= 1


def test_no_sentences_get_no_labels():
    assert Heads.shipped().label(np.zeros((0, 768), np.float16), [], []) == []


def test_an_unknown_purpose_is_refused():
    with pytest.raises(ValueError, match="purpose"):
        label("Fine.", "best")


def test_stored_heads_label_exactly_as_before():
    assert label("Too fast.", heads=Heads.from_bytes(Heads.shipped().to_bytes())) == label("Too fast.")


def test_heads_of_another_format_are_refused():
    buffer = io.BytesIO()
    np.savez(buffer, format=FORMAT + 1)
    with pytest.raises(EngineError, match="another version"):
        Heads.from_bytes(buffer.getvalue())


@pytest.mark.parametrize("kept", [0, 10, 5000])
def test_damaged_heads_are_refused(kept):
    with pytest.raises(EngineError, match="damaged"):
        Heads.from_bytes(Heads.shipped().to_bytes()[:kept])
