import pytest

from apps.nlp.engine.words.lemmas import lemma
from apps.nlp.engine.words.lexicon import bare


@pytest.mark.parametrize(
    ("language", "word", "pos", "expected"),
    [
        ("en", "meeting", "NOUN", "meeting"),
        ("en", "meeting", "VERB", "meet"),
        ("en", "Quizzes", "NOUN", "quiz"),
        ("es", "explicaciones", "NOUN", "explicación"),
        ("es", "explicacion", "NOUN", "explicación"),
        ("es", "trabajo", "NOUN", "trabajo"),
        ("it", "corsi", "NOUN", "corso"),
        ("it", "spiegava", "VERB", "spiegare"),
        ("el", "υπόληψή", "NOUN", "υπόληψη"),
        ("el", "ΜΕΘΟΔΙΚΟΤΗΤΑΣ", "PROPN", "μεθοδικότητα"),
        ("el", "slides", "X", "slide"),
        ("de", "Kurse", "NOUN", "kurse"),
    ],
)
def test_the_lemma_fits_the_part_of_speech(language, word, pos, expected):
    assert lemma(word, pos, language) == expected


@pytest.mark.parametrize(
    ("word", "latin", "pos", "expected"),
    [
        ("ύλης", "ylhs", "NOUN", "ύλη"),
        ("μαθημάτων", "ma8hmatwn", "NOUN", "μάθημα"),
        ("εξετάσεις", "eksetaseis", "NOUN", "εξέταση"),
        ("καθηγητές", "kathigites", "NOUN", "καθηγητής"),
        ("δύσκολες", "diskoles", "ADJ", "δύσκολος"),
        ("προϋποθέσεις", "proypotheseis", "NOUN", "προϋπόθεση"),
        ("βοήθησε", "voithise", "VERB", "βοηθώ"),
    ],
)
def test_greek_has_one_lemma_however_it_is_typed(word, latin, pos, expected):
    assert {lemma(typed, pos, "el") for typed in (word, word.upper(), bare(word), bare(word).upper())} == {expected}
    assert lemma(latin, pos, "el", latin=True) == expected


def test_a_greek_word_that_no_dictionary_has_gets_its_accent_from_its_ending():
    assert lemma("ΦΟΙΤΗΤΟΚΕΝΤΡΙΚΕΣ", "ADJ", "el") == lemma("φοιτητοκεντρικές", "ADJ", "el") == "φοιτητοκεντρικός"
