import pytest

from apps.nlp.engine.records import LANGUAGES, Theme
from apps.nlp.engine.summaries.synopsis import PHRASES, compose


def theme(label, students, stance):
    return Theme(label, (), (), students, "neutral", stance)


THEMES = [theme("{pace}", 12, "keep"), theme("videos", 9, "keep"), theme("late feedback", 4, "change")]


def test_praise_and_complaints_are_told_apart_with_their_counts():
    assert compose(THEMES, students=1200, purpose="general", language="en") == (
        "1,200 students commented. Praise centred on “{pace}” (12 students) and “videos” (9). "
        "Complaints and requests centred on “late feedback” (4 students)."
    )


def test_what_the_question_asked_for_comes_first_and_greek_agrees_in_number():
    assert compose(THEMES, students=20, purpose="suggestion", language="el") == (
        "Σχολίασαν 20 φοιτητές. Οι προτάσεις αφορούσαν κυρίως το θέμα «late feedback» (4 φοιτητές). "
        "Τα θετικά σχόλια αφορούσαν κυρίως τα θέματα «{pace}» (12 φοιτητές) και «videos» (9)."
    )


@pytest.mark.parametrize(
    ("students", "language", "text"),
    [
        (0, "en", "There are no comments to summarise."),
        (1, "it", "Ha commentato uno studente."),
        (3, "es", "Comentaron 3 estudiantes. No se ha encontrado ninguna observación compartida."),
    ],
)
def test_without_themes_the_synopsis_says_so(students, language, text):
    assert compose([], students=students, purpose="general", language=language) == text


def test_only_the_largest_themes_are_named():
    text = compose(
        [theme(f"t{n}", n, "keep") for n in range(29, 1, -1)], students=99, purpose="positive", language="en"
    )
    assert text.endswith("“t29” (29 students), “t28” (28) and “t27” (27).")


def test_overall_praise_stays_behind_what_can_be_acted_on():
    themes = [theme("videos", 2, "keep"), theme("great", 40, "keep")]
    text = compose(themes, students=50, purpose="positive", language="en")
    assert text.endswith("“videos” (2 students) and “great” (40).")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_every_phrase(language):
    assert PHRASES[language].keys() == PHRASES["en"].keys()
