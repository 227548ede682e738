import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.nlp.engine.points.library import library
from apps.nlp.engine.points.matcher import LIKELY
from apps.nlp.engine.records import SENTIMENTS, EngineError, Summary
from apps.nlp.engine.summaries.corpus import wording
from apps.nlp.engine.summaries.summarise import METHODS, summarise
from tests.nlp.engine.summaries.statements import analysed, authors, crowd, made

either_method = pytest.mark.parametrize("method", METHODS)


@either_method
def test_no_statements_give_nothing(method):
    assert summarise([], method=method) == Summary((), ())


@either_method
def test_one_statement_is_quoted_but_is_no_theme(method):
    assert summarise([made("late feedback", 0, points={"feedback_late": 1})], method=method) == Summary((), (0,))


@either_method
def test_identical_statements_are_one_theme_and_one_quote_in_their_most_careful_spelling(method):
    texts = ["ΠΟΛΛΗ ΥΛΗ", "Πολλή ύλη", "πολλη υλη !", "Πολλή ύλη"]
    summary = summarise([made(text, n, language="el") for n, text in enumerate(texts)], method=method)
    assert [(theme.label, theme.students) for theme in summary.themes] == [("Πολλή ύλη", 4)]
    assert [texts[quote] for quote in summary.quotes] == ["Πολλή ύλη"]


@either_method
def test_unrelated_statements_are_quoted_and_form_no_theme(method):
    statements = analysed(["The room was freezing.", "I liked the statistics software.", "Feedback arrived in June."])
    summary = summarise(statements, method=method)
    assert (summary.themes, sorted(summary.quotes)) == ((), [0, 1, 2])


def test_an_unknown_method_is_refused():
    with pytest.raises(EngineError, match="semantic or lexical"):
        summarise([], method="magic")


def test_points_come_before_notes_and_the_lexical_method_claims_none():
    statements = crowd((5, "a broken lift", 0, "negative"), (2, "late marks", 1, "negative", {"feedback_late": 1}))
    assert [(t.point, t.stance, t.students) for t in summarise(statements).themes] == [
        ("feedback_late", "change", 2),
        ("", "note", 5),
    ]
    assert [(t.point, t.stance) for t in summarise(statements, method="lexical").themes] == [("", "note")] * 2


@pytest.mark.parametrize(("reader", "language"), [("es", "es"), (None, "el"), ("de", "en")])
def test_a_point_is_labelled_in_the_readers_language_or_else_that_of_most_students(reader, language):
    statements = [made(f"s{n}", n, points={"clear": 1}, language=own) for n, own in enumerate(["it", "el", "el"])]
    (theme,) = summarise(statements, language=reader).themes
    assert theme.label == library()["clear"].labels[language]


def test_a_class_that_says_one_thing_in_many_ways_and_languages_makes_one_point():
    texts = [
        "Feedback came too late.",
        "We waited months for feedback on our assignments.",
        "Marking was far too slow.",
    ]
    texts += ["Οι βαθμοί άργησαν πολύ να βγουν.", "Las notas salen demasiado tarde.", "I voti arrivano troppo tardi."]
    themes = summarise(analysed([*texts, "Feedback always came back quickly."], "negative")).themes
    assert [(theme.point, theme.students) for theme in themes] == [("feedback_late", 6)]


words = st.sampled_from(["exam", "Exam", "hard", "videos", "late", "ύλη", "not", "of", "[tutor]", "[name]", "!", "😀"])
texts = st.lists(words, min_size=1, max_size=6).map(" ".join)
points = st.sampled_from(["course_great", "clear", "slides_poor", "textbook_poor", "materials_poor"])
matches = st.dictionaries(points, st.sampled_from([LIKELY, 1.0]), max_size=2)
rows = st.tuples(texts, st.integers(0, 12), st.integers(0, 3), st.sampled_from(SENTIMENTS), matches, st.booleans())


def content(summary, statements):
    def said(positions):
        return [statements[position].text for position in positions]

    themes = [(t.label, said(t.members), said(t.sources), t.students, t.sentiment, t.stance) for t in summary.themes]
    return themes, said(summary.quotes)


@either_method
@settings(max_examples=60)
@given(rows=st.lists(rows, max_size=30), seed=st.integers(0, 9))
def test_a_summary_is_true_to_its_input_in_any_order(method, rows, seed):
    statements = [made(*row, suggestion=suggestion) for *row, suggestion in rows]
    summary = summarise(statements, method=method)
    shuffled = [replace(s, author=99 - s.author) for s in random.Random(seed).sample(statements, len(statements))]
    assert content(summarise(shuffled, method=method), shuffled) == content(summary, statements)

    assert bool(summary.quotes) == bool(statements)
    assert len({wording(statements[quote].text) for quote in summary.quotes}) == len(summary.quotes) <= 5
    assert len({wording(theme.label) for theme in summary.themes}) == len(summary.themes)
    members = [member for theme in summary.themes for member in theme.members]
    for theme in summary.themes:
        assert theme.students == len(authors(theme, statements)) >= 2
        if not theme.point:
            assert all(members.count(member) == 1 for member in theme.members)
            assert set(theme.sources) <= set(theme.members)
            assert {wording(statements[source].text) for source in theme.sources} == {wording(theme.label)}


def test_copies_that_a_reviewer_labelled_differently_give_the_same_quotes_in_any_order():
    copies = [made("more of it", 0, 9), made("more of it", 1, 9, suggestion=True)]
    others = [replace(s, author=2 + s.author) for s in crowd(*((3, f"m{n} n{n}", n) for n in range(3)))]
    others.append(made("a wish", 20, 8, suggestion=True))
    first, second = ([*pair, *others] for pair in (copies, copies[::-1]))
    assert content(summarise(first, count=3), first) == content(summarise(second, count=3), second)
