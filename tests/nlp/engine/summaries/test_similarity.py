import numpy as np
import pytest

from apps.nlp.engine.records import LANGUAGES
from apps.nlp.engine.summaries.similarity import Space
from apps.nlp.engine.words.word_tables import table
from tests.nlp.engine.summaries.statements import made


def test_a_word_that_is_rare_in_course_comments_draws_sentences_closer_than_a_common_one():
    space = Space([made(text, author) for author, text in enumerate(["course pigeons", "roof pigeons", "course roof"])])
    ((by_rare_word, by_common_word),) = space.between(np.array([0]), np.array([1, 2]))
    assert by_rare_word > by_common_word + 0.1


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_word_is_so_common_that_a_sentence_of_it_alone_has_no_words(language):
    assert min(map(float, table("rarity", language).values())) > 0
