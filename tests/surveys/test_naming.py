import pytest

from apps.surveys.naming import candidates, named_in

TUTORS = {
    "ada": ["Ada Quill"],
    "ben": ["Ben White", "Benjamin White"],
    "nikos": ["Νίκος Αλεξίου"],
    "eleni": ["Ελένη Βλάχου"],
}


@pytest.mark.parametrize(
    ("heading", "tutor", "wording"),
    [
        ("Explains well: Ada Quill", "ada", "Explains well"),
        ("Explains well (QUILL, ADA)", "ada", "Explains well"),
        ("Ada Quill - explains well", "ada", "explains well"),
        ("Explains well [Quill]", "ada", "Explains well"),
        ("Comments about Benjamin White", "ben", "Comments about …"),
        ("Dr White was well prepared", "ben", "… was well prepared"),
        ("What did A. Quill do well?", "ada", "What did … do well?"),
        ("White's feedback was useful", "ben", "…'s feedback was useful"),
        ("Σχόλια για τον Νίκο Αλεξίου", "nikos", "Σχόλια για τον …"),
        ("Οι διαλέξεις της κ. Βλάχου", "eleni", "Οι διαλέξεις της …"),
        ("Comments about Ada J Quill", "ada", "Comments about …"),
        ("Comments about Ada Mary J. Quill", "ada", "Comments about …"),
        ("Comments about Adaline Quill", "ada", "Comments about …"),
        ("Suggestions for Quill", "ada", "Suggestions for …"),
        ("Σαφήνεια [ΑΛΕΞΙΟΥ ΝΙΚΟΛΑΟΣ]", "nikos", "Σαφήνεια"),
        ("Comments about Eleni Vlachou", "eleni", "Comments about …"),
    ],
)
def test_a_heading_that_names_a_tutor_is_about_them(heading, tutor, wording):
    assert named_in([heading], TUTORS) == {heading: (tutor, wording)}


@pytest.mark.parametrize(
    "heading",
    [
        "The white boards were usable",
        "White boards were usable",
        "The White Boards Were Usable",
        "The book by Ben Jonson was useful",
        "The seminars in the White Hall",
        "The seminars in the White Building",
        "Ada Quill and Ben White worked well together",
    ],
)
def test_a_word_or_another_person_or_both_tutors_name_no_one_tutor(heading):
    assert named_in([heading], TUTORS) == {}


def test_a_bare_surname_counts_where_another_heading_is_the_same_but_for_another_tutor():
    found = named_in(["White explains well", "Quill explains well"], TUTORS)
    assert [named.tutor for named in found.values()] == ["ben", "ada"]


def test_of_two_tutors_with_one_surname_only_the_full_name_tells():
    tutors = TUTORS | {"ann": ["Ann White"]}
    assert list(named_in(["Dr White was clear", "Ann White was clear"], tutors).items()) == [
        ("Ann White was clear", ("ann", "… was clear"))
    ]
    assert named_in(["B. White was clear"], tutors)["B. White was clear"].tutor == "ben"


def test_a_name_that_is_only_like_a_tutors_does_not_take_their_heading():
    tutors = {"he": ["Μάρκος Βλάχος"], "she": ["Ελένη Βλάχου"], "ana": ["Ana Soler"], "maria": ["Maria Soler"]}
    headings = [
        "ΣΑΦΗΝΕΙΑ ΤΟΥ Κ. ΒΛΑΧΟΥ ΜΑΡΚΟΥ",
        "Fairness [Marks]",
        "Comments about Ana Maria Soler",
        "The talk by Mario Soler",
    ]
    found = {heading: {one.tutor for one in named} for heading, named in candidates(headings, tutors).items()}
    assert found == {headings[0]: {"he"}, headings[2]: {"ana", "maria"}}
