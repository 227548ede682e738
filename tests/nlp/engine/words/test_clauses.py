from itertools import chain

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.nlp.engine.words import clauses
from apps.nlp.engine.words.tokens import WORD


def words(text):
    return [word.span() for word in WORD.finditer(text)]


def cut(text):
    return [text[start:end] for start, end in clauses.spans(text, words(text))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The labs were fun but the exam was long.", "The labs were fun|but the exam was long."),
        ("Really good labs, very long exam; no real feedback", "Really good labs|very long exam|no real feedback"),
        ("Really good labs - very long exam", "Really good labs|very long exam"),
        ("ΤΟ ΒΙΒΛΙΟ ΕΙΝΑΙ ΚΑΛΟ ΑΛΛΑ ΕΧΕΙ ΛΑΘΗ", "ΤΟ ΒΙΒΛΙΟ ΕΙΝΑΙ ΚΑΛΟ|ΑΛΛΑ ΕΧΕΙ ΛΑΘΗ"),
        ("to vivlio einai kalo alla exei lathi", "to vivlio einai kalo|alla exei lathi"),
        ("Explica muy bien aunque va muy deprisa", "Explica muy bien|aunque va muy deprisa"),
        ("Il corso mi piace e il libro aiuta", "Il corso mi piace|e il libro aiuta"),
        ("The labs were fun, [tutor] was always late", "The labs were fun|[tutor] was always late"),
    ],
)
def test_a_sentence_is_cut_at_pauses_and_conjunctions(text, expected):
    assert cut(text) == expected.split("|")


@pytest.mark.parametrize(
    "text",
    [
        "Labs and tutorials were useful",
        "We liked the labs and tutorials",
        "We had over 1,000 well-made slides to read",
        "Il libro di testo è troppo difficile",
        "IL LIBRO DI TESTO È TROPPO DIFFICILE",
        "Il libro di testo e' troppo difficile",
        "?!",
    ],
)
def test_a_short_list_a_number_and_the_italian_for_is_do_not_cut_it(text):
    assert cut(text) == [text]


def test_a_sentence_that_never_ends_gets_longer_clauses_and_not_more():
    assert clauses.MOST_CLAUSES // 2 < len(cut("the labs were long and " * 200)) <= clauses.MOST_CLAUSES


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(["lab ", "ύλη", " and ", ", ", "(", ") ", " - ", "[name] ", "[", "…", "\n"]), min_size=1)
)
def test_clauses_lie_in_order_and_hold_every_word_once(pieces):
    text = "".join(pieces)
    found = clauses.spans(text, words(text))
    assert [0, *chain(*found), len(text)] == sorted([0, *chain(*found), len(text)])
    assert [word for clause in cut(text) for word in WORD.findall(clause)] == WORD.findall(text)
    assert len(found) == 1 or all(len(words(clause)) >= clauses.LEAST_WORDS for clause in cut(text))
