import pytest

from apps.nlp.engine.labels.features import COLUMNS, text_features


def named(text, purpose="general"):
    row = text_features([text], [purpose]).toarray()[0]
    return {name for name, column in COLUMNS.items() if row[column]}


@pytest.mark.parametrize("text", ["It wasn't very useful", "ΔΕΝ ΗΤΑΝ ΧΡΗΣΙΜΟ", "den itan xrisimo", "non è utile"])
def test_a_negated_compliment_counts_as_a_complaint(text):
    assert {"not good", "mostly bad"} <= named(text)
    assert "good" not in named(text)


def test_negation_ends_with_its_clause():
    assert "good" in named("No exam, great")


def test_what_follows_a_contrast_is_marked():
    assert named("Interesting but confusing") & {"but good", "but bad"} == {"but bad"}


def test_cues_are_paired_with_the_purpose():
    assert "suggestion more" in named("more labs", "suggestion") - named("more labs", "positive")
