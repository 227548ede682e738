import pytest

from apps.nlp.engine.names.masks import merge
from apps.nlp.engine.names.patterns import contacts


def found(text):
    return [text[finding.start : finding.end] for finding in merge(contacts(text))]


@pytest.mark.parametrize(
    "contact",
    [
        "a.papas@uni.example.gr",
        "μαρία@παράδειγμα.ελ",
        "o'neil+labs@example.org",
        "jsmith (at) example (dot) org",
        "jsmith@gmail",
        "j dot smith at example dot ac dot uk",
        "ana arroba ejemplo punto es",
        "six nine seven, double one, two three four",
        "έξι εννιά εφτά ένα δύο τρία τέσσερα",
        "@maria_k.99",
        "6971234567",
        "+30 697 123 4567",
        "210-1234567",
        "(555) 010-4477",
        "+44 (0)20 7946 0958",
        "612 34 56 78",
        "06 12 34 56 78",
        "333.123.4567",
        "1115201900123",
        "s1234567",
        "ge19045",
        "12345678Z",
        "https://www.linkedin.com/in/someone-123",
        "instagram.com/someone",
        "https://example.edu/~someone/notes.html",
        "someone.github.io",
        "https://www.example.it/docenti/someone",
    ],
)
def test_a_contact_is_found_whole_without_the_punctuation_around_it(contact):
    assert found(f"Write to me, {contact}. Thanks") == [contact]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("ΑΜ 4521, τρίτο έτος", "4521"),
        ("Α.Μ.: 19045", "19045"),
        ("my student number is 48213", "48213"),
        ("My teammate, a classmate (70412), left", "70412"),
        ("Ο φοιτητής 70412 αντέγραψε", "70412"),
        ("matricola n. 88412", "88412"),
        ("call 555-0142 tonight", "555-0142"),
        ("insta: maria.k", "maria.k"),
    ],
)
def test_a_short_number_or_a_bare_handle_is_found_after_its_label(text, number):
    assert found(text) == [number]


@pytest.mark.parametrize(
    "text",
    [
        "CS-6300, CS6250, ECON10101, cs50 and ΠΛΗ10",
        "In 2019-2020, 2021/22 and 2018 2019 2020",
        "On 12.05.2024 10:30 or 2024-05-12 14:00",
        "From 10.30-12.30, marks 7.5 8.25 9.75",
        "Chapters 1 2 3 4 5 6 7 8 9 10",
        "I am 100% sure it cost 1000000 or 1.000.000.000",
        "pi is 3.14159265358",
        "See https://docs.python.org/3/tutorial and khanacademy.org",
        "Meet @ 5pm, and/or @10, labs @ 9.30",
        "One, two, three weeks late, and bad at vector dot products",
        "Too fast.Me and my friends got lost",
    ],
)
def test_codes_dates_marks_and_public_links_are_left_alone(text):
    assert found(text) == []
