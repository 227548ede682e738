import pytest

from apps.nlp.engine.writer.citations import check
from apps.nlp.engine.writer.clauses import read

FAST = "The lectures were too fast."
MIXED = ["The videos were short and clear.", "The exams were very hard."]


@pytest.mark.parametrize(
    ("statement", "sources", "objection"),
    [
        ("Students find the lectures too fast.", [FAST], ""),
        ("Students ask for slower lectures.", [FAST], ""),
        ("Οι φοιτητές βρίσκουν τις διαλέξεις πολύ γρήγορες.", [FAST], ""),
        ("Students find the lectures too slow.", [FAST], "contradicted"),
        ("Gli studenti trovano le lezioni troppo lente.", [FAST], "contradicted"),
        ("The lectures are too fast and the tutor drinks.", [FAST], "unsupported"),
        ("Students dislike the canteen.", [FAST], "unsupported"),
        ("The slides were not uploaded.", ["The slides were uploaded."], "contradicted"),
        ("Students enjoyed the seminars.", ["I hated the seminars."], "contradicted"),
        ("Students find the videos clear but the exams hard.", MIXED, ""),
        ("Students say so.", [FAST], "unsupported"),
        ("Students find the lectures too fast.", ["!!!"], "unsupported"),
    ],
)
def test_a_statement_stands_only_if_its_sources_say_it(statement, sources, objection):
    assert check(read(statement), [read(source) for source in sources]).objection == objection


@pytest.mark.parametrize("statement", ["Students find the videos very hard.", "Students find the exams short."])
def test_what_was_said_of_one_thing_is_not_moved_to_another(statement):
    assert check(read(statement), [read(source) for source in MIXED]).objection
