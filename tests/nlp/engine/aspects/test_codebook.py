import pytest

from apps.nlp.engine.aspects.codebook import MOST_ASPECTS, default_codebook, parse
from apps.nlp.engine.records import LANGUAGES, Aspect, EngineError


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_default_codebook_differs_between_languages_only_in_its_wording(language):
    def content(book):
        return [(set(aspect.seeds), set(aspect.examples), aspect.about_staff) for aspect in book]

    book = default_codebook(language)
    assert content(book) == content(default_codebook("en"))
    assert len({aspect.name for aspect in book}) == len(book)


def test_a_name_is_enough():
    assert parse([{"name": " Workload ", "seeds": None}]) == [Aspect("Workload")]


def test_blank_and_repeated_seeds_are_dropped():
    assert parse([{"name": "A", "seeds": ["x", " ", "x"], "about_staff": True}]) == [Aspect("A", "", ("x",), (), True)]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"name": "A"}, "is a list"),
        ([], "one or more"),
        (["A"], "Aspect 1 .* must be an object"),
        ([{"name": "A"}, {"seeds": []}], "Aspect 2 .* no name"),
        ([{"name": 3}], "must be text"),
        ([{"name": "\ud800"}], "must be text"),
        ([{"name": "A", "seeds": "exam"}], "list of texts"),
        ([{"name": "A", "examples": [["x"]]}], "must be text"),
        ([{"name": "A", "seed": []}], "unknown field 'seed'"),
        ([{"name": "A", "about_staff": "no"}], "true or false"),
        ([{"name": "Ύλη"}, {"name": "ΥΛΗ"}], "two aspects"),
        ([{"name": "x" * 201}], "longer than"),
        ([{"name": str(number)} for number in range(MOST_ASPECTS + 1)], "at most"),
    ],
)
def test_a_bad_codebook_gets_one_clear_message(data, message):
    with pytest.raises(EngineError, match=message):
        parse(data)
