import pytest
from apps.nlp.engine.summaries.stance import Side

from apps.nlp.engine.summaries import labels
from apps.nlp.engine.summaries.corpus import Corpus
from apps.nlp.engine.summaries.summarise import summarise
from tests.nlp.engine.summaries.statements import analysed


def label(texts, stance="change"):
    """The label of one theme that holds all the texts."""
    corpus = Corpus.of(analysed(texts))
    ((_, found),) = labels.name(corpus, [Side(stance, list(range(len(corpus.points))), len(texts))], None)
    return found


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Give us more examples.", "I would like more examples in class.", "more examples please"], "more examples"),
        (["Such long videos.", "Please shorten the videos.", "Each video felt lengthy to me."], "long videos"),
        (
            ["Πιο ευέλικτες προθεσμίες.", "Θέλουμε πιο ευέλικτες προθεσμίες.", "Οι προθεσμίες."],
            "πιο ευέλικτες προθεσμίες",
        ),
        (["Η ύλη είναι τεράστια.", "Να μειωθεί η ύλη."], "η ύλη είναι τεράστια"),
        (["Más ejemplos, por favor.", "Me gustaría ver más ejemplos."], "más ejemplos"),
        (["Lezioni noiose.", "Ho trovato le lezioni noiose."], "lezioni noiose"),
    ],
)
def test_a_label_says_what_several_students_said_of_the_matter(texts, expected):
    assert label(texts).text == expected


def test_one_students_verdict_does_not_name_the_theme():
    texts = ["Boring videos.", "The videos froze.", "Put the videos in one folder.", "Videos need captions."]
    assert label(texts).text == "videos"


def test_a_wish_that_as_many_oppose_does_not_name_the_theme():
    texts = ["More homework.", "Set more homework.", "Less homework.", "Set less homework please."]
    assert label(texts).text == "homework"


def test_a_qualifier_backs_only_the_word_that_it_governs():
    texts = ["More homework.", "I need more time, as homework piles up.", "Homework should count more."]
    assert label(texts).text == "homework"


def test_a_denied_quality_is_not_a_label():
    texts = ["I did not have boring lectures.", "We never had boring lectures, just lectures at night."]
    assert "boring" not in label(texts).text


def test_a_divided_theme_lists_its_two_commonest_verdicts():
    texts = [
        "Boring lectures.",
        "The lectures were dull.",
        "Such boring lectures!",
        "Long lectures.",
        "Lengthy lectures.",
    ]
    texts += [f"Move the lectures to {day}." for day in ("Monday", "Friday", "town", "spring", "campus", "noon", "May")]
    found = label(texts)
    assert found.text in ("lectures: boring, long", "lectures: boring, lengthy")
    assert len(found.backers) == 5


def test_a_broad_noun_does_not_stand_alone():
    assert label(["Time for the quizzes.", "We had little time in quizzes.", "Quizzes and time."]).text != "time"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Της ύλης", "ύλη"),
        ("Τον οδηγό", "οδηγός"),
        ("ΕΝΤΥΠΟ ΒΙΒΛΙΟ", "έντυπο βιβλίο"),
        ("to entypo vivlio", "έντυπο βιβλίο"),
        ("Της πλήρους φοίτησης", "φοίτηση"),
    ],
)
def test_a_greek_label_is_in_the_nominative_with_its_accents(text, expected):
    (theme,) = summarise(analysed([text, text], "negative"), purpose="negative").themes
    assert (theme.label, len(theme.sources)) == (expected, 2)
