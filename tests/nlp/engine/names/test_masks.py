import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.nlp.engine.names.masks import apply_overrides, mask
from apps.nlp.engine.records import Finding, Override

TEXT = "Ask Ann Lee or Bo"
ANN = Finding(4, 11, "tutor", "roster", 1.0, "name", people=("ann",))
BO = Finding(15, 17, "name", "head", 0.4, "reads as a name", doubtful=True)


def amended(*overrides):
    return apply_overrides([ANN, BO], overrides, 100, len(TEXT))


@pytest.mark.parametrize(
    ("language", "masked"),
    [
        ("el", "Ask [διδάσκων] or [όνομα]"),
        ("en", "Ask [tutor] or [name]"),
        ("es", "Ask [docente] or [nombre]"),
        ("it", "Ask [docente] or [nome]"),
        ("de", "Ask [tutor] or [name]"),
    ],
)
def test_masks_are_in_the_language_of_the_sentence(language, masked):
    assert mask(TEXT, [BO, ANN], language) == masked


def test_unmasking_frees_only_the_characters_chosen():
    assert mask(TEXT, amended(Override(104, 107, mask=False)), "en") == "Ask Ann [tutor] or [name]"


def test_masking_a_doubtful_finding_settles_it():
    assert [finding.doubtful for finding in amended(Override(115, 117, mask=True))] == [False, False]


def test_masking_over_a_tutor_keeps_who_it_is():
    first = amended(Override(100, 107, mask=True))[0]
    assert (first.start, first.end, first.kind, first.people) == (0, 11, "tutor", ("ann",))


def test_a_decision_reaches_only_its_own_part_of_the_answer():
    assert amended(Override(0, 100, mask=True), Override(117, 130, mask=False)) == [ANN, BO]
    assert mask(TEXT, amended(Override(90, 103, mask=True)), "en") == "[name] [tutor] or [name]"


@settings(derandomize=True)
@given(st.lists(st.builds(Override, st.integers(95, 120), st.integers(95, 120), st.booleans()), max_size=5))
def test_each_character_follows_the_last_decision_on_it(overrides):
    expected = {*range(4, 11), 15, 16}
    for override in overrides:
        chosen = set(range(override.start - 100, override.end - 100)) & set(range(len(TEXT)))
        expected = expected | chosen if override.mask else expected - chosen
    covered = [place for finding in amended(*overrides) for place in range(finding.start, finding.end)]
    assert covered == sorted(expected)
