"""The shipped matcher, on plain sentences."""

import pytest

from apps.nlp.engine.points import matcher
from apps.nlp.engine.points.fitting import ordinary
from apps.nlp.engine.points.library import library, lineage
from apps.nlp.engine.records import Answer
from tests.nlp.engine.analysers import only, shared


def points(text, purpose="general"):
    """With the broader ones, which whoever makes a point makes too."""
    (sentences,) = shared().analyse([Answer(text, purpose)])
    return {each for sentence in sentences for match in sentence.points for each in lineage(match.point, library())}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She explains things clearly, but the exams are far too hard. The room is freezing.", "clear exams_hard room"),
        ("Εξηγεί πολύ κατανοητά, αλλά οι εξετάσεις είναι πολύ δύσκολες.", "clear exams_hard"),
        ("Explica con mucha claridad, pero los exámenes son demasiado difíciles.", "clear exams_hard"),
        ("Spiega in modo molto chiaro, ma gli esami sono troppo difficili.", "clear exams_hard"),
        ("Η ΥΛΗ ΕΙΝΑΙ ΥΠΕΡΒΟΛΙΚΑ ΜΕΓΑΛΗ", "too_much_content"),
        ("he goes way to fast", "too_fast"),
    ],
)
def test_an_answer_makes_each_of_its_points_and_no_other(text, expected):
    assert points(text) == set(expected.split())


@pytest.mark.parametrize(
    ("praise", "wish"),
    [
        ("The worked examples in class helped a lot.", "I wish there were more worked examples in class."),
        ("Τα παραδείγματα που λύναμε στην τάξη βοήθησαν πολύ.", "Θα ήθελα περισσότερα παραδείγματα στην τάξη."),
        ("Los ejemplos resueltos en clase ayudan mucho.", "Me gustaría que hubiera más ejemplos en clase."),
        ("Gli esempi svolti in aula aiutano molto.", "Vorrei più esempi svolti in aula."),
    ],
)
def test_a_wish_for_something_is_not_praise_of_it(praise, wish):
    sides = {"examples_good", "more_practice"}
    assert (points(praise) & sides, points(wish) & sides) == ({"examples_good"}, {"more_practice"})


@pytest.mark.parametrize(
    ("text", "made", "denied"),
    [
        ("The explanations were not clear.", "unclear", "clear"),
        ("Οι εξηγήσεις δεν ήταν καθόλου κατανοητές.", "unclear", "clear"),
        ("Las explicaciones no son nada claras.", "unclear", "clear"),
        ("Le spiegazioni non sono chiare.", "unclear", "clear"),
        ("The exams were not hard at all.", "exams_fair", "exams_hard"),
    ],
)
def test_a_denial_makes_the_opposite_point(text, made, denied):
    assert points(text) & {made, denied} == {made}


def test_the_question_decides_what_a_bare_mention_says():
    assert points("the homework", "positive") == {"assignments_good"}
    assert "assignments_good" not in points("the homework", "negative")


@pytest.mark.parametrize(
    "text", ["I learned a lot about software testing.", "More material on unit testing and writing test cases."]
)
def test_software_testing_is_not_about_exams(text):
    assert "Exams" not in {library()[point].aspect for point in points(text)}


@pytest.mark.parametrize("text", ["There are three projects and two exams.", "Μένω κοντά στη θάλασσα.", "Nothing", "?"])
def test_a_fact_or_a_non_answer_makes_no_point(text):
    assert points(text) == set()


def test_a_match_gives_its_clause_in_the_masked_text():
    sentence = only(shared(), "Dr Featherstonehaugh explains things clearly, but the exams are far too hard.")
    assert {match.point: sentence.masked[match.start : match.end] for match in sentence.points} == {
        "clear": "Dr [name] explains things clearly",
        "exams_hard": "but the exams are far too hard.",
    }


def test_a_sentence_that_makes_a_point_about_staff_is_about_staff():
    sentence = only(shared(), "Grades came back far too late.")
    assert ([match.point for match in sentence.points], sentence.labels.about_staff) == (["feedback_late"], True)


def test_matches_are_likely_come_likeliest_first_and_do_not_depend_on_the_batch(monkeypatch):
    sentences = ordinary()[:100]
    together = matcher.Matcher().match(sentences)
    assert any(together)
    for found in together:
        chances = [each.chance for each in found]
        assert chances == sorted(chances, reverse=True)
        assert all(matcher.LIKELY <= chance <= 1 for chance in chances)
    monkeypatch.setattr(matcher, "_BATCH", 7)
    assert matcher.Matcher().match(sentences) == together
