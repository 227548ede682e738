import re
import subprocess
import sys
from collections import Counter
from random import Random
from statistics import fmean

import pytest

from apps.demo.mentions import mention
from apps.demo.phrasebook import phrasebook
from apps.demo.source import NOT_APPLICABLE, generate
from apps.demo.voices import type_out


def rows_of(code, year):
    return next(o.rows for o in generate("greek").offerings if (o.module.code, o.year) == (code, year))


def mean(rows, key):
    return fmean(row.ratings[key] for row in rows if row.ratings.get(key))


@pytest.mark.parametrize("year", range(3))
def test_each_greek_year_is_the_size_of_the_published_pilot(year):
    offerings = [offering for offering in generate("greek").offerings if offering.year == year]
    rows = [row for offering in offerings for row in offering.rows]
    assert sum("ΨΜΔ" in offering.module.programmes for offering in offerings) == 20
    assert len(rows) == pytest.approx(1200, rel=0.06)
    assert sum(group.enrolled for o in offerings for group in o.classes) == pytest.approx(2600, rel=0.06)
    assert sum(len(row.answers) for row in rows) == pytest.approx(900, rel=0.1)
    assert fmean(row.consent for row in rows) == pytest.approx(0.8, abs=0.04)
    assert any(NOT_APPLICABLE in row.ratings.values() for row in rows)
    assert any(len(row.ratings) < 20 and not row.tutor_ratings for row in rows)


def test_the_rows_are_the_same_in_another_process():
    code = "from apps.demo.source import generate; print(ascii(generate('small')))"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed.strip() == ascii(generate("small"))


@pytest.mark.parametrize(("language", "least"), [("el", 1200), ("en", 350), ("es", 200), ("it", 200)])
def test_the_phrasebook_holds_many_sentences_and_none_twice(language, least):
    sentences = [phrase.text for (_, kind), found in phrasebook(language).items() if kind != "link" for phrase in found]
    assert len(set(sentences)) == len(sentences) >= least


@pytest.mark.parametrize("name", ["greek", "small"])
def test_no_long_answer_is_repeated_within_an_offering_or_left_with_a_placeholder(name):
    for offering in generate(name).offerings:
        answers = [text for row in offering.rows for text in row.answers.values()]
        assert not [text for text, count in Counter(answers).items() if count > 1 and len(text.split()) > 5]
        assert not [text for text in answers if re.search("[{}|<>]", text) or not text.strip()]


def test_a_module_that_falls_in_its_ratings_falls_in_its_comments_too():
    before, after = rows_of("ΨΜΔ51", 0), rows_of("ΨΜΔ51", 1)
    complaints = phrasebook("el")["workload", "complaint"] + phrasebook("el")["exams", "complaint"]

    def complaining(rows):
        return sum(any(line.text[1:-1] in row.answers.get("worst", "") for line in complaints) for row in rows)

    assert mean(before, "d5") - mean(after, "d5") > 0.7
    assert mean(after, "d2") > mean(before, "d2") + 1, "agreeing that the workload is excessive is the bad end"
    assert complaining(after) > 3 * complaining(before)


def test_co_tutors_who_are_rated_apart_each_have_their_own_ratings():
    rows = [row for row in rows_of("ΨΜΔ58", 0) if row.tutor_ratings]
    clarity = {name: fmean(row.tutor_ratings[name].get("t1", 3) for row in rows) for name in rows[0].tutor_ratings}
    assert clarity["Ζωή Μανωλάτου"] > clarity["Φώτης Γκιώνης"] + 1
    assert not any("t1" in row.ratings for row in rows)


@pytest.mark.parametrize(
    ("language", "sentence", "tutor", "woman", "expected"),
    [
        ("el", "{Nom} ήταν σαφ{ής|έστατη}", "Πέτρος Καλλιγέρης", False, "Ο Πέτρος Καλλιγέρης ήταν σαφής"),
        ("el", "τα σχόλια {gen}", "Πέτρος Καλλιγέρης", False, "τα σχόλια του Πέτρου Καλλιγέρη"),
        ("el", "ευχαριστώ σ{acc}", "Κώστας Δελημήτρος", False, "ευχαριστώ στον Κώστα Δελημήτρο"),
        ("el", "τα σχόλια {gen}", "Ελένη Βαρδαλάκη", True, "τα σχόλια της Ελένης Βαρδαλάκη"),
        ("es", "las clases {gen}", "Ramiro Quintanar", False, "las clases del profesor Quintanar"),
        ("it", "{Nom} è brav{o|a}", "Chiara Montefusco", True, "La prof.ssa Montefusco è brava"),
        ("en", "{He|She} is kind", "Harriet Ashcombe", True, "She is kind"),
    ],
)
def test_a_tutor_is_named_in_the_right_case_and_gender(language, sentence, tutor, woman, expected):
    assert expected in {mention(sentence, language, tutor, woman=woman, rng=Random(n)) for n in range(60)}


@pytest.mark.parametrize(
    ("voice", "expected"),
    [
        ("plain", "Θέλω βίντεο. πολλή ύλη"),
        ("bullets", "- Θέλω βίντεο\n- πολλή ύλη"),
        ("capitals", "ΘΕΛΩ ΒΙΝΤΕΟ. ΠΟΛΛΗ ΥΛΗ"),
        ("unaccented", "θελω βιντεο. πολλη υλη"),
        ("latin", "thelw vinteo. polli yli"),
    ],
)
def test_students_type_in_different_voices(voice, expected):
    assert type_out(["Θέλω βίντεο.", "πολλή ύλη"], voice) == expected
