import math

import pytest

from apps.nlp.engine.aspects.clarity import suggest_seeds
from apps.nlp.engine.records import Aspect


def test_words_that_set_an_aspect_apart_are_suggested_but_not_seeds_or_single_uses():
    terms = [["exam", "resit", "course"], ["exam", "resit", "course", "tuesday"], ["book", "course"], ["course"]]
    book = [Aspect("Assessment", seeds=("exams",)), Aspect("Unused")]
    assert suggest_seeds(terms, [["Assessment"]] * 2 + [[], []], book) == {"Assessment": [("resit", 1.0)], "Unused": []}


def test_weights_follow_the_clarity_score():
    # Every word is in three sentences, so their rarity cancels and the shares are plain frequencies.
    terms = [["a", "b"], ["a", "b"], ["a"], ["b", "c", "d"], ["c", "d"], ["c", "d"]]
    first, second = 3 / 5 * math.log(3 / 5 * 4), 2 / 5 * math.log(2 / 5 * 4)
    found = suggest_seeds(terms, [["X"]] * 3 + [[]] * 3, [Aspect("X")])["X"]
    assert dict(found) == pytest.approx({"a": first / (first + second), "b": second / (first + second)})
    assert found[0][0] == "a"


def test_no_sentences_give_no_suggestions():
    assert suggest_seeds([], [], [Aspect("X")]) == {"X": []}
