import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.nlp.engine.words.splitter import split

LONG = "The weekly exercises took far longer than the module guide had promised, and nobody seemed to know who would"


def sentences(text):
    return [text[start:end] for start, end in split(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Good slides. too much reading! Why?", ["Good slides.", "too much reading!", "Why?"]),
        ("Good slides.The exam was hard", ["Good slides.", "The exam was hard"]),
        ("Good slides\nlong exam\r\n\r\nkind tutor", ["Good slides", "long exam", "kind tutor"]),
        ("Good slides   long exam", ["Good slides", "long exam"]),
        ("I liked the slides The exam was hard", ["I liked the slides", "The exam was hard"]),
        ("• slides • labs", ["slides", "labs"]),
        ("- slides\n- labs", ["slides", "labs"]),
        ("-slides -labs", ["slides", "labs"]),
        ("1. More labs 2. Less theory", ["More labs", "Less theory"]),
        ("I would: 1.) add labs 2.) cut theory", ["I would:", "add labs", "cut theory"]),
        ("α) σημειώσεις\nβ) ασκήσεις", ["σημειώσεις", "ασκήσεις"]),
        ("Γιατί τόση ύλη; Δεν προλάβαμε.", ["Γιατί τόση ύλη;", "Δεν προλάβαμε."]),
        ("Γιατί τόση ύλη\u037e δεν προλάβαμε", ["Γιατί τόση ύλη\u037e", "δεν προλάβαμε"]),
        ("Muy útil. ¿Por qué tan corto?", ["Muy útil.", "¿Por qué tan corto?"]),
        ("Great prof. The exam was fair.", ["Great prof.", "The exam was fair."]),
        ("I got an A. I earned it.", ["I got an A.", "I earned it."]),
        ("I liked week 2. Week 3 dragged.", ["I liked week 2.", "Week 3 dragged."]),
        ("Slides, notes etc. They helped.", ["Slides, notes etc.", "They helped."]),
        ("Loved it! :)", ["Loved it! :)"]),
        ("The professor\nGreat slides", ["The professor", "Great slides"]),
        (" - ", ["-"]),
        (" \n ", []),
    ],
)
def test_an_answer_is_split(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Ο κ. Νικολάου έδινε παραδείγματα, π.χ. από την αγορά κ.λπ. και βοηθούσε.",
        "Ο Κων. Νικολάου και η Δρ. Παππά βοήθησαν.",
        "Prof. Lee, Dr. He and Mr. J. R. Stone were clear, e.g. on proofs.",
        "Thanks to Dr.\nLee",
        "Thanks to Professor   Lee",
        "La prof.ssa Neri e il dott. Gallo sono chiari.",
        "La Dra. Ruiz y el Sr. Gil, p. ej. en los foros.",
        "It took 3.5 hours; that is too long.",
        "See https://example.org/a.Html?x=1 or write to ann.Lee@example.org today.",
        "It was... fine - mostly.",
        "We met Juan De La Cruz in person",
        "-5 points for one slip",
        f"{LONG}\nmark them.",
        "I liked the\nslides",
    ],
)
def test_one_sentence_stays_whole(text):
    assert sentences(text) == [text]


@given(st.lists(st.sampled_from([*".!?;-•)( \n", "   ", "Dr", "word", "The", "ύλη", "1", "2.", "κ."]), max_size=30))
def test_sentences_are_in_order_trimmed_and_lose_no_word(pieces):
    text = "".join(pieces)
    edges = [edge for span in split(text) for edge in span]
    assert edges == sorted(edges)
    assert all(sentence and sentence == sentence.strip() for sentence in sentences(text))
    for word in ("Dr", "word", "The", "ύλη"):
        assert sum(sentence.count(word) for sentence in sentences(text)) == text.count(word)
