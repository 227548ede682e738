import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.nlp.engine.records import PURPOSES, SENTIMENTS, EngineError, Summary
from apps.nlp.engine.summaries import semantic
from apps.nlp.engine.summaries.corpus import wording
from apps.nlp.engine.summaries.summarise import METHODS, summarise
from tests.nlp.engine.summaries.statements import analysed, authors, made

either_method = pytest.mark.parametrize("method", METHODS)


@either_method
def test_no_statements_give_nothing(method):
    assert summarise([], method=method) == Summary((), ())


@either_method
def test_one_statement_is_quoted_but_is_no_theme(method):
    assert summarise([made("late feedback", 0)], method=method) == Summary((), (0,))


@either_method
def test_identical_statements_are_one_theme_and_one_quote(method):
    texts = ["Πολλή ύλη", "ΠΟΛΛΗ ΥΛΗ", "πολλη υλη !", "Πολλή ύλη"]
    summary = summarise([made(text, n, language="el") for n, text in enumerate(texts)], method=method)
    assert [(theme.label, theme.students) for theme in summary.themes] == [("πολλή ύλη", 4)]
    assert len(summary.quotes) == 1


@either_method
def test_unrelated_statements_are_quoted_and_form_no_theme(method):
    statements = analysed(["The room was freezing.", "I liked the statistics software.", "Feedback arrived in June."])
    summary = summarise(statements, method=method)
    assert (summary.themes, sorted(summary.quotes)) == ((), [0, 1, 2])


def test_an_unknown_method_is_refused():
    with pytest.raises(EngineError, match="semantic or lexical"):
        summarise([], method="magic")


def crowd(*groups):
    """Each group is (how many students, their words, the matter, the sentiment)."""
    rows = [(f"{words} w{n}", matter, sentiment) for size, words, matter, sentiment in groups for n in range(size)]
    return [made(f"{text}{author}", author, *rest) for author, (text, *rest) in enumerate(rows)]


def test_a_theme_counts_students_not_sentences():
    statements = [replace(s, author=min(s.author, 1)) for s in crowd((5, "late feedback", 0, "negative"))]
    statements += [made(f"clear videos v{n}", 7, 1) for n in range(5)]
    assert [(len(theme.members), theme.students) for theme in summarise(statements).themes] == [(5, 2)]


def test_praise_and_complaint_on_one_matter_are_counted_apart():
    statements = crowd((6, "fair exams", 0, "positive"), (4, "hard exams", 0, "negative"), (5, "videos", 1, "neutral"))
    assert [(t.label, t.students, t.stance, t.sentiment) for t in summarise(statements).themes] == [
        ("fair exams", 6, "keep", "positive"),
        ("videos", 5, "note", "neutral"),
        ("hard exams", 4, "change", "negative"),
    ]


def test_a_lone_dissenter_is_not_counted_with_the_rest():
    statements = crowd((6, "exams", 0, "positive"), (1, "exams", 0, "negative"), (4, "videos", 1, "positive"))
    assert [authors(theme, statements) for theme in summarise(statements).themes] == [{*range(6)}, {7, 8, 9, 10}]


@pytest.mark.parametrize(
    ("purpose", "stance"), [("positive", "keep"), ("negative", "change"), ("suggestion", "change"), ("general", "note")]
)
def test_a_bare_mention_takes_its_stance_from_the_question(purpose, stance):
    statements = crowd((4, "videos", 0, "neutral"), (4, "exams", 1, "neutral"))
    assert [theme.stance for theme in summarise(statements, purpose=purpose).themes] == [stance, stance]


def test_a_fifth_of_the_class_is_quoted_even_when_its_complaints_differ():
    praise = [(8, f"{matter}praise", matter, "positive") for matter in range(6)]
    statements = crowd(*praise, *((4, f"{matter}complaint", matter, "negative") for matter in (6, 7, 8)))
    quoted = [statements[quote] for quote in summarise(statements).quotes]
    assert sorted(statement.sentiment for statement in quoted) == ["negative", *["positive"] * 4]
    assert len({statement.terms[0] for statement in quoted}) == 5


def test_a_quote_that_stands_alone_is_preferred():
    whole = "The recorded lectures were easy to follow and well paced."
    texts = ["Recorded lectures", "Also they were recorded, the lectures, which was easy.", whole, "the lectures"]
    statements = analysed(texts, "positive")
    assert statements[summarise(statements, quotes=1, purpose="positive").quotes[0]].text == whole


BILINGUAL = [
    "The feedback on assignments came very late.",
    "We waited months for feedback on our assignments.",
    "Late feedback on the assignments.",
    "Η ανατροφοδότηση στις εργασίες άργησε πολύ.",
    "Περιμέναμε μήνες την ανατροφοδότηση στις εργασίες.",
    "The printed textbook is old.",
    "The printed textbook is outdated and has mistakes.",
    "Το έντυπο βιβλίο είναι παλιό.",
    "ΤΟ ΕΝΤΥΠΟ ΒΙΒΛΙΟ ΕΧΕΙ ΛΑΘΗ",
    "Το έντυπο βιβλίο είναι ξεπερασμένο και με λάθη.",
]


@pytest.mark.parametrize(("language", "label"), [("el", "έντυπο βιβλίο είναι"), ("en", "printed textbook is")])
def test_greek_and_english_on_one_matter_fall_together_under_a_label_in_the_readers_language(language, label):
    statements = analysed(BILINGUAL, "negative")
    themes = summarise(statements, purpose="negative", language=language).themes
    assert sorted(sorted(authors(theme, statements)) for theme in themes) == [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9]]
    assert any(label in theme.label for theme in themes)


def test_a_class_that_says_one_thing_in_many_ways_is_one_theme():
    texts = ["Feedback came too late.", "We got our feedback very late.", "The feedback was slow to arrive."]
    texts += ["Late feedback.", "Feedback was always delayed.", "I waited too long for feedback."]
    assert [theme.students for theme in summarise(analysed(texts, "negative"), purpose="negative").themes] == [6]


def test_one_matter_falls_together_however_it_is_put():
    frames = ["I was confused about {}.", "The most interesting thing today was {}.", "{}"]
    matters = [("recursion", "recursive calls", "Recursive functions"), ("torque", "net torque", "Torque and levers")]
    texts = [frame.format(matter) for row in matters for frame, matter in zip(frames, row, strict=True)]
    statements = [replace(s, sentiment="neutral", suggestion=False) for s in analysed(texts)]
    assert sorted(sorted(authors(t, statements)) for t in summarise(statements).themes) == [[0, 1, 2], [3, 4, 5]]


def test_a_sentence_that_points_back_stays_with_its_answer():
    texts = ["The lab was badly run. It was far too long.", "The lab had broken equipment.", "Chaotic labs."]
    texts += ["The textbook is dull. It was far too expensive.", "The textbook has errors.", "An old textbook."]
    statements = analysed(texts, "negative")
    themes = summarise(statements, purpose="negative").themes
    assert sorted(sorted(authors(theme, statements)) for theme in themes) == [[0, 1, 2], [3, 4, 5]]


def test_greek_remarks_on_different_matters_form_no_theme():
    texts = ["Η αίθουσα ήταν κρύα.", "Το βιβλίο έχει λάθη.", "Ο ήχος κοβόταν.", "Η βαθμολόγηση ήταν αυστηρή."]
    statements = analysed([*texts, "Η πλατφόρμα κολλούσε.", "Η πλατφόρμα είναι δύσχρηστη."], "negative")
    assert [authors(theme, statements) for theme in summarise(statements, purpose="negative").themes] == [{4, 5}]


def test_across_questions_the_same_words_take_each_questions_side():
    statements = [made("videos", author, 0, "neutral") for author in range(5)]
    themes = summarise(statements, purpose=["positive"] * 3 + ["negative"] * 2).themes
    assert [(t.label, t.stance, t.members) for t in themes] == [
        ("videos", "keep", (0, 1, 2)),
        ("videos", "change", (3, 4)),
    ]


def test_bare_mentions_join_the_opinion_that_prevails_under_a_general_question():
    statements = crowd((9, "exams", 0, "negative"), (10, "exams", 0, "neutral"), (9, "videos", 1, "negative"))
    assert [(theme.students, theme.stance) for theme in summarise(statements).themes] == [(19, "change"), (9, "change")]


def test_a_doubtful_complaint_amid_praise_is_not_counted_as_one():
    doubtful = [replace(s, author=50 + s.author, positive=0.14) for s in crowd((3, "challenge", 1, "negative"))]
    assert [theme.stance for theme in summarise(doubtful).themes] == ["change"]
    praise = crowd((20, "videos", 0, "positive"))
    assert [theme.stance for theme in summarise(praise + doubtful).themes] == ["keep", "note"]


@pytest.mark.parametrize(
    ("text", "stance"),
    [("How the bridge collapsed", "note"), ("Setting breakpoints", "note"), ("Setting deadlines was unfair", "change")],
)
def test_a_heading_takes_no_side_whatever_the_heads_read_into_it(text, stance):
    statements = [made(text, author, 0, "negative", suggestion=True) for author in range(2)]
    assert [theme.stance for theme in summarise(statements).themes] == [stance]


def test_only_the_largest_themes_of_a_stance_are_listed():
    praise = [(6 if matter < 15 else 4, f"{matter}praise", matter, "positive") for matter in range(20)]
    themes = summarise(crowd(*praise, (4, "exams", 20, "negative"))).themes
    assert [(theme.stance, theme.students) for theme in themes] == [("keep", 6)] * 15 + [("change", 4)]


def test_sentences_beyond_the_limit_join_the_nearest_theme(monkeypatch):
    monkeypatch.setattr(semantic, "LIMIT", 60)
    statements = crowd((150, "late feedback", 0, "negative"), (100, "clear videos", 1, "positive"))
    statements += [made(f"stray{n}", 1000 + n, 10 + n) for n in range(5)]
    assert [(t.label, t.students) for t in summarise(statements).themes] == [
        ("late feedback", 150),
        ("clear videos", 100),
    ]


words = st.sampled_from(["exam", "Exam", "hard", "videos", "late", "ύλη", "not", "of", "[tutor]", "[name]", "!", "😀"])
texts = st.lists(words, min_size=1, max_size=6).map(" ".join)
rows = st.lists(st.tuples(texts, st.integers(0, 12), st.integers(0, 3), st.sampled_from(SENTIMENTS)), max_size=30)


def content(summary, statements):
    def said(positions):
        return [statements[position].text for position in positions]

    themes = [(t.label, said(t.members), said(t.sources), t.students, t.sentiment, t.stance) for t in summary.themes]
    return themes, said(summary.quotes)


@either_method
@settings(derandomize=True, max_examples=60, deadline=None)
@given(rows=rows, purpose=st.sampled_from(PURPOSES), seed=st.integers(0, 9))
def test_a_summary_is_true_to_its_input_in_any_order(method, rows, purpose, seed):
    statements = [made(*row) for row in rows]
    summary = summarise(statements, method=method, purpose=purpose)
    shuffled = [replace(s, author=99 - s.author) for s in random.Random(seed).sample(statements, len(statements))]
    assert content(summarise(shuffled, method=method, purpose=purpose), shuffled) == content(summary, statements)

    assert bool(summary.quotes) == bool(statements)
    assert len({wording(statements[quote].text) for quote in summary.quotes}) == len(summary.quotes) <= 5
    members = [member for theme in summary.themes for member in theme.members]
    assert len(members) == len(set(members))
    assert len({(theme.stance, wording(theme.label)) for theme in summary.themes}) == len(summary.themes)
    for theme in summary.themes:
        assert theme.students == len(authors(theme, statements)) >= 2
        assert not {"tutor", "name"} & set(wording(theme.label).split())
        assert theme.sources and set(theme.sources) <= set(theme.members)
        written = {word for source in theme.sources for word in wording(statements[source].text).split()}
        assert set(wording(theme.label).split()) <= written
