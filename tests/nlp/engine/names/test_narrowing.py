import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.nlp.engine.names.narrowing import narrowed


@pytest.mark.parametrize(
    ("shown", "now", "kept"),
    [
        ("Ann helped Bob.", "Ann helped [name].", "Ann helped [name]."),
        ("[name] helped Bob.", "Ann helped Bob.", "[name] helped Bob."),
        ("[name] and Bob", "Ann and [tutor]", "[name] and [tutor]"),
        ("[name] was late", "[tutor] was late", "[name] was late"),
        ("a Bob a Bob", "a [name] a Bob", "a [name] a Bob"),
        ("Ο [όνομα] και η Ηρώ", "Ο Φώτης και η [διδάσκων]", "Ο [όνομα] και η [διδάσκων]"),
        ("Ask [name] at a@b.org!", "Ask Ann at [contact]!", "Ask [name] at [contact]!"),
        ("Ann helped.", "", ""),
        ("", "Ann helped.", ""),
    ],
)
def test_only_what_both_leave_readable_stays(shown, now, kept):
    assert narrowed(shown, now) == kept


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=8))
def test_a_word_stays_exactly_if_neither_masks_it(masks):
    shown, now = (" ".join("[name]" if pair[side] else f"w{n}" for n, pair in enumerate(masks)) for side in (0, 1))
    left = [word for word in narrowed(shown, now).split() if word != "[name]"]
    assert left == [f"w{n}" for n, pair in enumerate(masks) if not any(pair)]
