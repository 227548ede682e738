import pytest

from apps.nlp.engine.text import digest, fold, shared_start


@pytest.mark.parametrize(
    "spellings", [("ΚΑΘΗΓΗΤΗΣ", "καθηγητής", "Καθηγητης"), ("GARCÍA", "garcia", "Garci\u0301a"), ("l’esame", "L'esame")]
)
def test_spellings_of_one_word_fold_alike(spellings):
    assert len({fold(spelling) for spelling in spellings}) == 1


def test_a_digest_tells_texts_apart_even_with_half_an_emoji():
    assert len({digest(text) for text in ("a", "A", "a\ud83d", "")}) == 4


@pytest.mark.parametrize(("first", "second", "shared"), [("studies", "study", 4), ("exam", "exams", 4), ("a", "", 0)])
def test_shared_start_counts_common_letters(first, second, shared):
    assert shared_start(first, second) == shared
