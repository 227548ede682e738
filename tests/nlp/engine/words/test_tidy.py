import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.nlp.engine.words.tidy import readable, tidy
from apps.nlp.engine.words.tokens import word_spans


@pytest.mark.parametrize(
    ("language", "typed", "read"),
    [
        ("el", "ΟΙ ΕΞΕΤΑΣΕΙΣ ΗΤΑΝ ΔΥΣΚΟΛΕΣ!", "Οι εξετάσεις ήταν δύσκολες!"),
        ("el", "η υλη ειναι μεγαλη", "η ύλη είναι μεγάλη"),
        ("el", "oi diale3eis htan kales", "οι διαλέξεις ήταν καλές"),
        ("el", "Το project ήταν καλό.", "Το project ήταν καλό."),
        ("en", "I THINK ZORBELL WAS GREAT", "I think Zorbell was great"),
        ("en", "The TA was GREAT today.", "The TA was GREAT today."),
    ],
)
def test_the_encoder_reads_ordinary_spelling(language, typed, read):
    assert readable(typed, language) == read


@given(st.text("aAoH8κΣόİß '.\u0301[]", max_size=30), st.sampled_from(["el", "en", "it", "tr"]))
def test_every_word_keeps_a_place(text, language):
    spans = word_spans(text, language)
    respelt, moved = tidy(text, spans, language)
    assert len(moved) == len(spans)
    assert all(respelt[start:end].strip() for start, end in moved)
