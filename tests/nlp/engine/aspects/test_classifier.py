import pytest

from apps.nlp.engine.aspects import classifier
from apps.nlp.engine.aspects.codebook import default_codebook
from apps.nlp.engine.aspects.seeds import SeedMatcher
from apps.nlp.engine.encoder import runtime
from apps.nlp.engine.records import Aspect


def classify(codebook, *texts):
    return classifier.classify(codebook, runtime.load().embed(texts), texts, [[] for _ in texts])


@pytest.mark.parametrize(
    ("text", "aspect"),
    [
        ("The final exam was too long.", "Exams"),
        ("Τα συγγράμματα είναι παλιά.", "Study materials"),
        ("Η γραμματεία αργεί να απαντήσει.", "Administration"),
        ("La plataforma se bloquea.", "Platform"),
        ("Le scadenze erano strette.", "Deadlines"),
        ("[tutor] explains everything clearly.", "Teaching"),
    ],
)
def test_the_default_codebook_reads_each_language(text, aspect):
    assert aspect in classify(default_codebook("en"), text)[0]


def test_a_sentence_may_have_several_aspects_or_none():
    several, none = classify(default_codebook("en"), "I liked the labs and the textbook.", "I live near the sea.")
    assert {"Labs and tutorials", "Study materials"} <= set(several)
    assert none == []


def test_a_name_alone_finds_its_own_word_and_any_wording_of_a_common_topic():
    book = [Aspect("Parking"), Aspect("Food"), Aspect("Exams")]
    texts = "There is never any parking.", "The food is cold.", "The midterm was unfair.", "She explains well."
    assert classify(book, *texts) == [["Parking"], ["Food"], ["Exams"], []]


def test_examples_teach_what_a_name_cannot():
    text = "The lift was broken so I could not get my wheelchair upstairs."
    examples = ("There is no ramp for wheelchairs.", "The lift is always broken.", "Stairs are the only way in.")
    assert classify([Aspect("B7"), Aspect("Exams")], text) == [[]]
    assert classify([Aspect("B7", examples=examples), Aspect("Exams")], text) == [["B7"]]


def test_a_sentence_gets_the_same_aspects_in_any_company():
    texts = ["Great slides.", "The group project was chaos.", ""]
    assert classify(default_codebook("en"), *texts) == [classify(default_codebook("en"), text)[0] for text in texts]


def test_an_empty_codebook_or_no_sentences_give_nothing():
    assert classify([], "Great slides.") == [[]]
    assert classify([Aspect("Exams")]) == []


@pytest.mark.parametrize(
    ("seed", "text", "terms", "count"),
    [
        ("εργασία", "ΟΙ ΕΡΓΑΣΙΕΣ", [], 1),
        ("quiz", "Two quizzes", ["quiz"], 1),
        ("exam", "For example", [], 0),
        ("office hours", "Her office hour", [], 1),
        ("office hours", "Hours in the office", ["office", "hour"], 0),
        ("tutor", "[tutor] was late", [], 0),
    ],
)
def test_seeds_match_whole_words_in_any_inflection_but_never_a_mask(seed, text, terms, count):
    assert SeedMatcher([[seed]]).counts([text], [terms])[0, 0] == count


@pytest.mark.parametrize(
    ("seed", "word", "lemma"),
    [
        ("ΜΑΘΗΜΑΤΑ", "μάθημα", "μάθημα"),
        ("libraries", "library", "library"),
        ("biblioteche", "biblioteca", "biblioteca"),
    ],
)
def test_a_seed_whose_inflection_changes_its_stem_is_found_and_counts_once(seed, word, lemma):
    counts = SeedMatcher([[seed]]).counts([word, f"{word} {seed}", "other"], [[lemma], [lemma, lemma], []])
    assert counts.ravel().tolist() == [1, 1, 0]
