import pytest

from apps.nlp.engine.words.languages import detect

CLEAR = [
    ("el", "Το μάθημα ήταν πολύ ενδιαφέρον"),
    ("el", "Το machine learning project"),
    ("el", "to ma8hma htan poly kalo"),
    ("el", "o kathigitis den apantouse sta emails"),
    ("en", "Lectures felt rushed near exams"),
    ("en", "We liked Νίκος a lot"),
    ("es", "Las clases fueron demasiado largas"),
    ("it", "Le lezioni erano troppo lunghe"),
    ("de", "Zu viele Hausaufgaben und wenig Zeit"),
    ("fr", "Le professeur explique bien mais il parle trop vite"),
    ("und", "?! 10/10"),
]


@pytest.mark.parametrize("detector", ["lingua", "langdetect"])
@pytest.mark.parametrize(("language", "text"), CLEAR)
def test_either_detector_names_the_language(detector, language, text):
    assert detect(text, detector) == language


@pytest.mark.parametrize("text", ["ok", "N/A", "Excel", "videos", "The TAs", "He hasn't", "Not a fan tbh", "asdfgh"])
def test_short_english_answers_stay_english(text):
    assert detect(text) == "en"


@pytest.mark.parametrize(
    ("language", "text"), [("el", "tipota"), ("es", "Todo bien"), ("it", "Ottimo corso"), ("zh", "课程很好")]
)
def test_short_answers_in_other_languages_are_recognised(language, text):
    assert detect(text) == language
