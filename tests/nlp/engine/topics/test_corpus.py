from math import log

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.nlp.engine.topics.corpus import Document, TooLittleText, prepare
from apps.nlp.engine.topics.filler import without_filler
from apps.nlp.engine.topics.phrases import Phrases


def documents(*texts):
    return [Document(text, [sentence.split() for sentence in text.lower().split(".")]) for text in texts]


def test_duplicates_and_rare_and_universal_terms_are_dropped():
    corpus = prepare(documents("course exam hard", "Course  EXAM hard", "course exam lab", "course lab", "course odd"))
    assert sorted(corpus.texts()) == [["exam"], ["exam", "lab"], ["lab"]]
    assert (corpus.duplicates, corpus.empty, sorted(corpus.sources)) == (1, 1, [0, 2, 3])


@settings(derandomize=True, max_examples=40)
@given(st.lists(st.text("abc .", max_size=12), max_size=12), st.randoms(use_true_random=False))
def test_the_order_of_the_answers_changes_nothing(texts, random):
    first, second = (prepare(documents(*order)) for order in (texts, random.sample(texts, len(texts))))
    assert list(first.texts()) == list(second.texts())
    assert len(first) + first.duplicates + first.empty == len(texts)
    assert [p.text for p in Phrases(first, 3).leading(5)] == [p.text for p in Phrases(second, 3).leading(5)]


def test_phrases_are_ranked_by_tf_idf_and_cross_neither_a_sentence_nor_a_dropped_term():
    corpus = prepare(documents("late mark late mark", "late mark x", "late. mark", "late rare mark", "x y", "y"))
    (phrase,) = Phrases(corpus, 2).leading(5)
    assert (phrase.text, phrase.score) == ("late mark", pytest.approx(3 * log(6 / 2)))
    assert sorted(corpus.sources[phrase.answers]) == [0, 1]


def test_too_little_text_is_said_to_be_so():
    with pytest.raises(TooLittleText, match="2 different answers"):
        prepare(documents("a b", "b a", "c")).require_enough()


def test_only_the_limit_that_was_missed_is_named():
    with pytest.raises(TooLittleText, match=r"anything: 120 usable words, where it takes 200\.$"):
        prepare(documents(*(f"a{n % 12} b{n // 12}" for n in range(60)))).require_enough()


@pytest.mark.parametrize(
    ("language", "general", "telling"),
    [
        ("en", "course class time take good", "exam"),
        ("el", "μάθημα μαθημα χρόνος φοιτητής καλός", "εξέταση"),
        ("es", "curso clase asignatura tiempo bueno", "examen"),
        ("it", "corso tempo studente fare buono", "esame"),
    ],
)
def test_words_that_go_with_every_topic_are_left_out(language, general, telling):
    corpus = prepare(documents(f"{general} {telling}", f"{telling} {general}", "other"))
    assert without_filler(corpus, [language]).vocabulary == (telling,)


def test_a_phrase_keeps_filler_beside_a_word_that_is_not():
    said = [
        "good course",
        "course class",
        "time management good course",
        "unit test",
        "time management",
        "unit test exam",
    ]
    prepared = prepare(documents(*said))
    corpus = without_filler(prepared, ["en"])
    found = {one.text: sorted(corpus.sources[one.answers]) for one in Phrases(corpus, 2, prepared).leading(9)}
    assert found == {"time management": [2, 4], "unit test": [3, 5]}
    assert {one.text for one in Phrases(corpus, 1, prepared).leading(9)} == {"management", "test"}
