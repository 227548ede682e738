"""The demo's comments: their lengths, their mixing of sides, and their agreement with the stories."""

import re
from collections import Counter
from functools import cache
from random import Random
from statistics import fmean, median

import pytest

from apps.demo.commenters import Commenter, Respondent
from apps.demo.phrasebook import Phrase, join, phrasebook
from apps.demo.source import generate

NOT_VIEWS = ("blank", "verdict", "others", "alert", "staff")


def answers(name):
    return [text for offering in generate(name).offerings for row in offering.rows for text in row.answers.values()]


@cache
def pattern(phrase):
    stretches = re.split(r"\{.*?\}", phrase.text.removesuffix(".").lower())
    return re.compile(".{0,30}".join(map(re.escape, stretches)).removeprefix(".{0,30}"))


def holds(text, phrase):
    return pattern(phrase).search(text.lower())


def views(text, language):
    """The topics and kinds of the phrases in a text. The shortest are left out, since longer ones hold them."""
    return {
        (topic, kind)
        for (topic, kind), phrases in phrasebook(language).items()
        if not topic.startswith(NOT_VIEWS) and kind not in ("link", "note")
        if any(holds(text, phrase) for phrase in phrases if len(phrase.text.split()) > 3)
    }


@pytest.mark.parametrize(("name", "most_words"), [("small", 9_000), ("greek", 56_500)])
def test_most_answers_are_short_some_are_paragraphs_and_a_few_are_essays(name, most_words):
    lengths = [len(text.split()) for text in answers(name)]
    assert 7 <= median(lengths) <= 14
    assert 0.08 < fmean(length >= 40 for length in lengths) < 0.2
    assert 0.01 < fmean(length >= 100 for length in lengths) < 0.05
    assert max(lengths) < 230
    assert sum(lengths) < most_words, "every word is analysed when the demo starts"


@pytest.mark.parametrize("language", ["el", "en", "es", "it"])
@pytest.mark.parametrize("purpose", ["positive", "negative", "suggestion"])
def test_long_answers_mix_sides_more_than_short_ones_and_all_agree_with_the_experience(language, purpose):
    felt = {"clarity": 1.0, "materials": 0.6, "exams": 0.5, "feedback": -1.0, "workload": -0.7, "platform": -0.5}
    student = Respondent(felt, {}, language, "plain", "Nora Vell", True)
    mixed = {True: [], False: []}
    for seed in range(120):
        text = Commenter(Random(seed)).student_answer(student, purpose)
        found = views(text, language)
        assert all((felt[topic] > 0) == (kind == "praise") for topic, kind in found), text
        mixed[len(text.split()) >= 40].append(len({felt[topic] > 0 for topic, _ in found}) == 2)
    assert 0.03 < fmean(mixed[False]) < 0.25
    assert fmean(mixed[True]) > 0.4


def test_a_commenter_uses_no_phrase_twice():
    commenter = Commenter(Random(1))
    student = Respondent({"workload": -1.0}, {}, "en", "plain", "Owen Pellingham", False)
    written = "\n".join(commenter.student_answer(student, "negative") for _ in range(200))
    assert {written.count(phrase.text) for phrase in phrasebook("en")["workload", "complaint"]} == {1}


@pytest.mark.parametrize(
    ("language", "second", "expected"),
    [
        ("en", "I was lost.", "A, but I was lost."),
        ("en", "It was late.", "A, but it was late."),
        ("en", "{Nom} was late.", "A, but {nom} was late."),
        ("it", "I voti tardano.", "A, but i voti tardano."),
    ],
)
def test_a_joined_phrase_loses_its_capital_unless_it_needs_it(language, second, expected):
    link, *phrases = (Phrase(text, language) for text in ("<1>, but <2>.", "A.", second))
    assert join(link, phrases) == expected


@pytest.mark.parametrize("code", ["CS101", "CS201"])
def test_the_demo_tutors_class_tells_her_story(code):
    def students(year):
        offering = next(o for o in generate("small").offerings if (o.module.code, o.year) == (code, year))
        return Counter(view for row in offering.classes[0].rows for view in views(" ".join(row.answers.values()), "en"))

    first, second = students(0), students(1)
    assert min(first["clarity", "praise"], second["clarity", "praise"], first["feedback", "complaint"]) >= 3
    assert second["feedback", "complaint"] == first["feedback", "mended"] == 0 < second["feedback", "mended"]


@pytest.mark.parametrize("name", ["small", "greek"])
def test_students_of_several_modules_make_the_local_point_each_in_their_own_words(name):
    source = generate(name)
    wordings = phrasebook(source.university.language)[source.university.local_point, "complaint"]
    made = [
        (offering.module.code, phrase)
        for offering in source.offerings
        for row in offering.rows
        for phrase in wordings
        if holds(row.answers.get("worst", ""), phrase)
    ]
    assert {code for code, _ in made} == set(source.university.local_modules)
    assert len({phrase for _, phrase in made}) == len(made) >= 10
