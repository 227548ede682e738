from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.nlp.engine.words.tokens import word_spans


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("en", "Dr. O'Brien's slides didn't help.", "Dr O'Brien 's slides did n't help"),
        ("en", "C++ (e.g. pointers) is 3.5 times harder", "C++ e.g. pointers is 3.5 times harder"),
        ("en", "Ask a.b@uni.example, or Lee/Kim.", "Ask a.b@uni.example or Lee Kim"),
        ("el", "Ο κ.Νικολάου απ'την αρχή, σ' αυτό;", "Ο κ Νικολάου απ' την αρχή σ' αυτό"),
        ("it", "L'esame dell’anno c'è.", "L' esame dell’ anno c' è"),
        ("es", "¿Qué tal?Sr.García", "Qué tal Sr García"),
        ("fr", "Très bien, merci !", "Très bien merci"),
        ("en", " :) ... ", ""),
    ],
)
def test_words_are_found(language, text, words):
    assert [text[start:end] for start, end in word_spans(text, language)] == words.split()


@given(st.text("aZκΣé1 .'’-@/:\n\u0301\ud83d", max_size=90), st.sampled_from(["el", "en", "es", "it", "de"]))
def test_words_are_in_order_and_leave_no_letter_out(text, language):
    spans = word_spans(text, language)
    assert all(start < end for start, end in spans)
    assert all(before[1] <= after[0] for before, after in pairwise(spans))
    covered = {place for span in spans for place in range(*span)}
    assert {place for place, letter in enumerate(text) if letter.isalnum()} <= covered
