from dataclasses import replace

import pytest

from apps.nlp.engine.points.matcher import LIKELY
from apps.nlp.engine.summaries import quotes
from apps.nlp.engine.summaries.summarise import summarise
from tests.nlp.engine.summaries.statements import crowd, made


def quoted(statements, count):
    return [statements[quote] for quote in summarise(statements, count=count).quotes]


def test_each_point_is_quoted_in_its_turn_by_the_sentence_that_makes_it_most_plainly():
    statements = crowd(
        (4, "perhaps slow", 0, "negative", {"feedback_late": LIKELY}),
        (1, "late marks", 0, "negative", {"feedback_late": 1}),
        (3, "perhaps lucid", 1, "positive", {"clear": LIKELY}),
        (1, "clear talks", 1, "positive", {"clear": 1}),
    )
    assert [each.terms[0] for each in quoted(statements, 2)] == ["late", "clear"]


def test_one_wording_that_was_read_in_two_ways_is_quoted_as_it_makes_the_point():
    statements = [made("The homework", 0), *(made("THE HOMEWORK", n, points={"assignments_good": 1}) for n in (1, 2))]
    assert [each.text for each in quoted(statements, 5)] == ["THE HOMEWORK"]


def test_something_to_act_on_is_quoted_before_overall_praise():
    statements = crowd((5, "great", 0, "positive", {"course_great": 1}), (4, "lucid", 1, "positive", {"clear": 1}))
    assert [each.terms[0] for each in quoted(statements, 1)] == ["lucid"]


def test_a_student_who_writes_much_weighs_no_more_than_another():
    statements = [replace(each, author=max(each.author, 8)) for each in crowd((9, "a lift", 0), (2, "the garden", 1))]
    assert [each.terms[1] for each in quoted(statements, 1)] == ["garden"]


def test_a_fifth_of_the_class_is_quoted_even_when_its_complaints_differ():
    praise = [(8, f"{matter}praise", matter, "positive") for matter in range(6)]
    chosen = quoted(crowd(*praise, *((4, f"{matter}complaint", matter, "negative") for matter in (6, 7, 8))), 5)
    assert sorted(statement.sentiment for statement in chosen) == ["negative", *["positive"] * 4]
    assert len({statement.terms[0] for statement in chosen}) == 5


def test_a_quote_that_stands_alone_is_preferred():
    whole = "the recorded lectures were easy to follow and well paced"
    texts = ["recorded lectures", f"also {whole}", whole, "the lectures"]
    assert [each.text for each in quoted([made(text, n) for n, text in enumerate(texts)], 1)] == [whole]


def test_a_small_point_in_a_large_class_can_be_quoted_although_it_is_not_in_the_sample(monkeypatch):
    monkeypatch.setattr(quotes, "SAMPLE", 3)
    statements = crowd((40, "lucid", 0, "positive", {"clear": 1}), (2, "funny", 1, "positive", {"humour": 1}))
    assert [each.terms[0] for each in quoted(statements, 2)] == ["lucid", "funny"]


@pytest.mark.parametrize(("count", "given"), [(0, 0), (2, 2), (9, 3)])
def test_as_many_are_quoted_as_are_asked_for_and_there_are(count, given):
    assert len(quoted(crowd((3, "late", 0, "negative", {"feedback_late": 1})), count)) == given
