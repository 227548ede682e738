from dataclasses import replace

import pytest

from apps.nlp.engine.labels.heads import Heads
from apps.nlp.engine.records import LANGUAGES, PURPOSES, Answer, Override
from apps.nlp.engine.rules import Entry, default_rules
from apps.nlp.engine.text import fold
from apps.nlp.engine.words.tagger import TAGS
from tests.nlp.engine.analysers import analyser, only


@pytest.fixture(scope="module")
def default():
    return analyser()


@pytest.mark.parametrize(
    ("purpose", "text"),
    [
        ("general", "N/A"),
        ("general", "n.a."),
        ("negative", "NOTHINGGG!!"),
        ("negative", "Nothing, all good!"),
        ("negative", "honestly nothing really it was great thanks"),
        ("suggestion", "I wouldn’t change anything."),
        ("positive", "Everything is perfect"),
        ("negative", "ΤΙΠΟΤΑ, ΟΛΑ ΚΑΛΑ"),
        ("negative", "tipota ola kala"),
        ("suggestion", "Δεν έχω κάτι να προτείνω."),
        ("negative", "Nada, todo bien"),
        ("suggestion", "no cambiaria nada"),
        ("negative", "Niente da segnalare, grazie"),
    ],
)
def test_a_non_answer_is_dropped_by_its_rule(default, purpose, text):
    sentence = only(default, text, purpose=purpose)
    assert sentence.dropped.startswith("non_answer:")
    assert sentence.aspects == []


@pytest.mark.parametrize(
    ("purpose", "text"),
    [
        ("negative", "Nothing was explained"),
        ("negative", "Δεν εξηγήθηκε τίποτα"),
        ("negative", "No feedback"),
        ("negative", "Nothing, except the exam was unfair"),
        ("positive", "Great course"),
        ("positive", "Excel"),
    ],
)
def test_an_answer_that_says_something_is_kept(default, purpose, text):
    assert only(default, text, purpose=purpose).dropped == ""


@pytest.mark.parametrize("text", ["Nothing good", "no good", "Nothing was good", "Not all good"])
def test_a_complaint_made_of_non_answers_matches_no_rule(default, text):
    assert not only(default, text).dropped.startswith("non_answer")


def test_the_head_drops_a_sentence_only_if_it_names_nothing(default, monkeypatch):
    label = Heads.label
    monkeypatch.setattr(Heads, "label", lambda *given: [replace(each, non_answer=True) for each in label(*given)])
    assert only(default, "There is not a thing I would change.").dropped == "says_nothing"
    assert only(default, "Nothing was explained in class").dropped == ""


def test_a_non_answer_holds_only_under_its_purpose():
    ruled = analyser(Entry("non_answer", "The lab sessions", "negative"))
    assert only(ruled, "the LAB sessions!", purpose="negative").dropped == "non_answer:The lab sessions"
    assert only(ruled, "the LAB sessions!", purpose="positive").dropped == ""


@pytest.mark.parametrize(
    ("settings", "text", "rule"),
    [
        ({}, ":-)", "no_words"),
        ({"least_words": 3}, "Boring lectures", "least_words:3"),
        ({"least_characters": 20}, "Boring lectures", "least_characters:20"),
        ({"keep_languages": ("el",)}, "Boring lectures", "language:en"),
        ({}, "Zu viele Hausaufgaben und wenig Zeit", ""),
    ],
)
def test_a_dropped_sentence_names_its_rule(settings, text, rule):
    assert only(analyser(**settings), text).dropped == rule


@pytest.mark.parametrize(
    ("entry", "terms"),
    [
        (Entry("stop_word", "unused"), ["tutor", "mark", "lab", "report", "slow"]),
        (Entry("stop_word", "MARKED"), ["tutor", "lab", "report", "slow"]),
        (Entry("exclude_lemma", "report"), ["tutor", "mark", "lab", "slow"]),
        (Entry("lemma", "mark", "grade"), ["tutor", "grade", "lab", "report", "slow"]),
        (Entry("pos", "slow", "ADV"), ["tutor", "mark", "lab", "report"]),
        (Entry("replace", "Lab-reports", "essays"), ["tutor", "mark", "essay", "slow"]),
        (Entry("replace", "lab", ""), ["tutor", "mark", "report", "slow"]),
    ],
)
def test_rules_change_the_terms_but_never_the_wording(entry, terms):
    text = "The tutors who marked our lab reports were slow."
    sentence = only(analyser(entry), text)
    assert (sentence.terms, sentence.masked) == (terms, text)
    assert len(sentence.forms) == len(sentence.tags) == len(terms)
    assert all(form in text for form in sentence.forms)


INFLECTED = {
    "en": ("The lecture was long. Our Lectures were dull, and so were the lectures on art.", "lectur"),
    "el": ("Το μάθημα είναι καλό. Η ύλη του μαθήματος και των ΜΑΘΗΜΑΤΩΝ. Ωραια μαθηματα.", "μαθημ"),
    "es": ("La evaluación es justa. Las evaluaciones son largas.", "evalua"),
    "it": ("La lezione è chiara. Le lezioni sono lunghe.", "lezion"),
}


def terms_under(language, text, *entries):
    (sentences,) = analyser(*entries, language=language).analyse([Answer(text, language=language)])
    return [fold(term) for sentence in sentences for term in sentence.terms]


@pytest.mark.parametrize(
    ("language", "kind", "typed"),
    [
        *(("en", "stop_word", word) for word in ("lecture", "LECTURES")),
        *(("el", "stop_word", word) for word in ("μάθημα", "ΜΑΘΗΜΑΤΑ", "μαθηματος")),
        ("es", "stop_word", "evaluaciones"),
        ("es", "stop_word", "EVALUACION"),
        ("it", "stop_word", "Lezioni"),
        ("el", "exclude_lemma", "μαθήματα"),
        ("it", "replace", "lezioni"),
    ],
)
def test_an_institutions_rule_covers_every_inflection_and_nothing_else(language, kind, typed):
    text, stem = INFLECTED[language]
    before = terms_under(language, text)
    others = [term for term in before if not term.startswith(stem)]
    assert terms_under(language, text, Entry(kind, typed)) == others != before


@pytest.mark.parametrize(
    ("language", "entry", "text", "terms"),
    [
        ("en", Entry("stop_word", "explained"), "She explains the theory.", ["theory"]),
        ("en", Entry("stop_word", "interesting"), "It raised my interest.", ["raise", "interest"]),
        ("en", Entry("stop_word", "lab reports"), "The lab report and the lab.", ["lab"]),
        ("en", Entry("stop_word", "ppt"), "The ppt was dull.", ["dull"]),
        ("en", Entry("replace", "tutor", "teacher"), "The tutors were kind people.", ["teacher", "people"]),
        ("es", Entry("stop_word", "nota"), "Las notas se notan tarde en el examen.", ["notar", "examen"]),
        ("es", Entry("stop_word", "aula"), "No podemos comer en las aulas.", ["comer"]),
    ],
)
def test_a_rule_covers_verbs_and_phrases_but_not_other_words_of_its_family(language, entry, text, terms):
    assert terms_under(language, text, entry) == terms


def test_a_shipped_stop_word_covers_a_form_whose_lemma_was_missed(default):
    assert only(default, "Η εξέταση γίνεται αργά.").terms == ["εξέταση"]


def test_an_english_stop_word_covers_its_inflections_in_a_greek_sentence():
    sentence = only(analyser(Entry("stop_word", "webinars")), "Το webinar είχε καλό υλικό.")
    assert sentence.terms == ["καλός", "υλικό"]


def test_only_the_chosen_parts_of_speech_are_kept():
    assert only(analyser(keep_pos=("ADJ",)), "The tutors gave useful examples.").terms == ["useful"]


def test_neither_a_masked_word_nor_a_mask_becomes_a_term():
    ruled = analyser(Entry("replace", "secret garden", "park"))
    sentence = only(ruled, "[tutor] showed the secret garden", overrides=(Override(26, 32, True),))
    assert sentence.terms == ["show", "secret"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_default_rules_are_well_formed(language):
    rules = default_rules(language)
    assert len(set(rules.entries)) == len(rules.entries)
    assert {entry.value for entry in rules.of("pos")} <= set(TAGS)
    assert {entry.value for entry in rules.of("non_answer")} <= {"", *PURPOSES}
    assert not {"course", "good", "problem", "μάθημα", "trabajo", "lavoro"} & {e.text for e in rules.of("stop_word")}
