import math
from dataclasses import replace

from apps.nlp.engine.summaries import notes
from apps.nlp.engine.summaries.summarise import summarise
from tests.nlp.engine.summaries.statements import analysed, authors, crowd, made


def groups(statements):
    return sorted(sorted(authors(theme, statements)) for theme in summarise(statements).themes)


def test_students_who_say_the_same_are_a_note_under_the_words_of_one_and_take_no_side():
    statements = crowd((4, "the lift is broken", 0, "negative"), (1, "a lovely garden", 1))
    (note,) = summarise(statements).themes
    assert (note.stance, note.point, note.students, note.sentiment) == ("note", "", 4, "negative")
    assert [note.label] == [statements[source].text for source in note.sources]


def test_one_student_is_no_note_however_often_they_say_it():
    assert groups([replace(each, author=0) for each in crowd((5, "the lift is broken"))]) == []


def test_praise_and_complaint_on_one_matter_are_noted_apart():
    assert groups(crowd((3, "the new lift", 0, "positive"), (2, "the new lift", 0, "negative"))) == [[0, 1, 2], [3, 4]]


def test_a_sentence_that_is_counted_under_a_point_is_in_no_note():
    statements = crowd((2, "the cold room", 0, "negative", {"room": 1}), (3, "the cold room", 0, "negative"))
    found = [(theme.point, authors(theme, statements)) for theme in summarise(statements).themes]
    assert found == [("room", {0, 1}), ("", {2, 3, 4})]


def test_sentences_that_make_different_points_are_no_note():
    statements = crowd((1, "the exam", 0, "negative", {"exam_time": 1}), (1, "the exam", 0, "negative", {"room": 1}))
    assert (groups(statements), groups([replace(each, points=()) for each in statements])) == ([], [[0, 1]])


def test_a_long_sentence_gives_only_the_clause_that_the_others_share():
    aside = " ".join(["well"] * notes.LONGEST_LABEL)
    statements = [made(f"{aside} {n}, but the lift is broken, and so on {n}", n) for n in range(2)]
    statements = [replace(each, terms=("lift", "broken"), forms=("lift", "broken")) for each in statements]
    assert [theme.label for theme in summarise(statements).themes] == ["…but the lift is broken…"]


def test_only_the_largest_notes_are_listed():
    statements = crowd(
        *((2 + (matter > 1), f"m{matter} n{matter} o{matter}", matter) for matter in range(notes.MOST + 2))
    )
    assert [theme.students for theme in summarise(statements).themes] == [3] * notes.MOST


def test_two_students_among_hundreds_are_no_note():
    many = math.ceil(2 / notes.LEAST_SHARE)
    statements = crowd((2, "the lift is broken", 0)) + [replace(made("fine", 0, 1), author=2 + n) for n in range(many)]
    assert [theme.students for theme in summarise(statements).themes] == [many]


def test_sentences_that_are_not_clustered_still_join_their_note(monkeypatch):
    monkeypatch.setattr(notes, "CLUSTERED", 10)
    monkeypatch.setattr(notes, "BLOCK", 16)
    statements = crowd((40, "the lift is broken", 0), (30, "a lovely quiet garden", 1))
    assert groups(statements) == [[*range(40)], [*range(40, 70)]]


def test_real_sentences_fall_together_only_where_they_say_the_same():
    texts = ["The bicycle racks are rusty.", "The bicycle racks outside are all rusty.", "Pigeons nest in the roof."]
    texts += ["Το ασανσέρ είναι χαλασμένο.", "ΤΟ ΑΣΑΝΣΕΡ ΕΙΝΑΙ ΠΑΝΤΑ ΧΑΛΑΣΜΕΝΟ", "Ο κήπος δεν ποτίζεται ποτέ."]
    assert groups([replace(each, points=()) for each in analysed(texts, "negative")]) == [[0, 1], [3, 4]]
