import random
from dataclasses import replace

import pytest

from apps.nlp.engine.encoder import runtime
from apps.nlp.engine.labels.heads import Heads
from apps.nlp.engine.labels.refit import Correction, RatedComment, refit
from apps.nlp.engine.records import EngineError

THINGS = ["lab", "seminar", "essay", "exam", "reading", "project", "forum", "video", "quiz", "lecture"]
FRAMES = ["The {} was {}.", "I found the {} {}.", "Every {} is {}.", "Honestly, that {} felt {}."]
# Campus slang that the shipped heads read the wrong way round.
SLANG = {"sick": "positive", "cute": "negative"}


@pytest.fixture(scope="module")
def slang():
    rows = [(frame.format(thing, word), SLANG[word]) for thing in THINGS for frame in FRAMES for word in SLANG]
    vectors = runtime.load().embed([text for text, _ in rows])
    return [
        Correction(vector, text, "general", sentiment=said) for vector, (text, said) in zip(vectors, rows, strict=True)
    ]


def read(heads, text):
    return heads.label(runtime.load().embed([text]), [text], ["general"])[0]


def test_corrections_teach_local_usage_and_leave_the_rest(slang):
    result = refit(Heads.shipped(), slang)
    assert result.adopt
    score = result.scores["sentiment"]
    assert score.new > score.old
    assert score.trained_on + score.tested_on == len(slang)
    assert read(Heads.shipped(), "The workshop was sick.").sentiment == "negative"
    assert read(result.heads, "The workshop was sick.").positive > 0.5
    assert read(result.heads, "Οι σημειώσεις είναι άθλιες.").sentiment == "negative"
    assert read(result.heads, "The notes were excellent.").sentiment == "positive"


def test_ratings_teach_as_corrections_do(slang):
    rated = [RatedComment(row.vector[None], [row.text], "general", float(row.sentiment == "positive")) for row in slang]
    result = refit(Heads.shipped(), [], rated)
    assert result.adopt
    assert read(result.heads, "It was sick.").positive > read(Heads.shipped(), "It was sick.").positive


def test_a_rating_says_nothing_of_an_answer_to_what_should_change(slang):
    rated = [RatedComment(row.vector[None], [row.text], "suggestion", at % 2) for at, row in enumerate(slang)]
    assert refit(Heads.shipped(), [], rated).scores == {}


@pytest.mark.parametrize("name", ["suggestion", "non_answer"])
def test_flags_are_refitted_apart_from_sentiment(slang, name):
    flagged = [replace(row, sentiment=None, **{name: "cute" in row.text}) for row in slang]
    result = refit(Heads.shipped(), flagged)
    assert result.adopt
    assert list(result.scores) == [name]
    assert read(result.heads, "Too fast.").positive == read(Heads.shipped(), "Too fast.").positive


def test_a_refit_that_scores_no_better_is_not_adopted(slang):
    agreed = [replace(row, sentiment=read(Heads.shipped(), row.text).sentiment) for row in slang]
    result = refit(Heads.shipped(), agreed)
    assert (result.adopt, list(result.scores), result.scores["sentiment"].old) == (False, ["sentiment"], 1.0)
    assert result.heads is Heads.shipped()


def test_too_few_labels_are_reported_without_scores(slang):
    result = refit(Heads.shipped(), slang[:20])
    assert (result.scores, result.adopt) == ({}, False)
    assert (result.shortfalls["sentiment"].lacks, result.shortfalls["sentiment"].labels) == ("labels", 20)


def lacks(corrections):
    result = refit(Heads.shipped(), corrections)
    assert result.scores == {}
    return result.shortfalls["sentiment"].lacks


def test_copies_of_one_sentence_cannot_be_both_taught_and_tested(slang):
    assert lacks([replace(slang[at % 2], author=str(at)) for at in range(200)]) == "tested_on"


def test_one_authors_labels_stay_on_one_side(slang):
    assert {lacks([replace(row, author=author) for row in slang]) for author in "abcdefgh"} == {
        "trained_on",
        "tested_on",
    }


def test_labels_that_all_agree_cannot_judge_a_head(slang):
    assert lacks([replace(row, sentiment="neutral") for row in slang]) == "variety"


def test_the_order_of_corrections_changes_nothing(slang):
    shuffled = random.Random(0).sample(slang, len(slang))
    assert refit(Heads.shipped(), shuffled).heads.to_bytes() == refit(Heads.shipped(), slang).heads.to_bytes()


def test_bad_labels_are_refused(slang):
    with pytest.raises(EngineError, match="sentiment"):
        refit(Heads.shipped(), [replace(slang[0], sentiment="good")])
    with pytest.raises(EngineError, match="between 0 and 1"):
        refit(Heads.shipped(), [], [RatedComment(slang[0].vector[None], ["x"], "general", 4)])
