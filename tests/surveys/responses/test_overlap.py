"""A response counts once, through late files, longer exports, corrections and undoing."""

import re

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.accounts.errors import Refusal
from apps.surveys import models as m
from apps.surveys import release
from apps.surveys.responses import batches
from tests import factories as make
from tests.surveys.importing.steps import PLACE, imported

pytestmark = pytest.mark.postgresql

HEADER = ["Clear aims", "Fair marks", "Comments"]
TOP = [5, 5, ""]
STUDENTS = [[n % 5 + 1, n % 3 + 2, f"What student {n} thought of the course"] for n in range(30)]


def send(unit, rows, **choices):
    key = imported(unit, [HEADER, *rows], **choices)["batch"]
    return key and m.Batch.objects.get(pk=key)


def stored():
    texts = dict(m.Answer.objects.values_list("response", "text"))
    return sorted([*map(r.ratings.get, "12"), texts.get(r.pk, "")] for r in m.Response.objects.all())


def approved(unit, rows):
    batch = send(unit, rows)
    release.approve(unit, offering=m.Offering.objects.get())
    return batch


@pytest.mark.parametrize(
    ("earlier", "late"),
    [
        ([*STUDENTS[:5], TOP], [TOP, *STUDENTS[5:7]]),
        ([*STUDENTS[:5], TOP], [TOP]),
        ([TOP] * 5, [TOP] * 3),
        ([TOP, TOP, [4, 4, ""], [3, 4, ""], [4, 5, ""]], [TOP, [4, 4, ""], [4, 5, ""]]),
    ],
)
def test_a_late_student_who_answered_as_an_approved_one_did_is_asked_about_and_then_counted(unit, earlier, late):
    approved(unit, earlier)
    with pytest.raises(Refusal, match=r"the same answers as .*\(append\)"):
        send(unit, late)
    send(unit, late, overlap="append")
    assert stored() == sorted(earlier + late)


@pytest.mark.parametrize("mode", ["ask", "add", "append"])
def test_approved_responses_are_known_by_their_comments_when_all_their_ratings_are_altered(unit, mode):
    approved(unit, STUDENTS[:6])
    with pytest.raises(Refusal, match="has approved responses"):
        send(unit, [[row[0], 1, row[2]] for row in STUDENTS[:6]], overlap=mode)


def test_a_late_student_is_asked_about_however_long_the_form(unit):
    header, rows = [f"Matter {n}" for n in "abcdefghijkl"], [[1 + (n + k * k) % 5 for k in range(12)] for n in range(5)]
    imported(unit, [header, *rows])
    with pytest.raises(Refusal, match="same student’s"):
        imported(unit, [header, rows[0]])


def test_one_stored_row_is_no_proof_that_a_file_is_a_later_export(unit):
    send(unit, [TOP])
    with pytest.raises(Refusal, match="same student’s"):
        send(unit, [TOP, *STUDENTS[:2]])


def test_files_that_plainly_repeat_stored_students_raise_no_question(unit):
    plain = [[n % 5 + 1, 4, ""] for n in range(12)]
    send(unit, plain[:10])
    send(unit, plain)
    assert (send(unit, plain[:10]), send(unit, plain), stored()) == (None, None, sorted(plain))


def test_two_classes_that_happen_to_answer_alike_can_both_be_imported(unit):
    rows = [TOP, TOP, [4, 4, ""], [3, 4, ""], [4, 5, ""]]
    send(unit, rows, mapping=PLACE | {"class": "A"})
    with pytest.raises(Refusal, match="same as those stored under"):
        send(unit, rows, mapping=PLACE | {"class": "B"})
    send(unit, rows, mapping=PLACE | {"class": "B"}, overlap="append")
    assert len(stored()) == 10


@pytest.mark.parametrize("rows", [STUDENTS[:12], [[n % 5 + 1, n % 3 + 2, ""] for n in range(12)]])
def test_correcting_a_row_that_two_exports_hold_corrects_it_in_both(unit, rows):
    corrected = [[1, 1, rows[0][2]], *rows[1:]]
    send(unit, rows[:10])
    second = send(unit, rows)
    send(unit, corrected, replaces=second)
    assert stored() == sorted(corrected)
    assert (batches.undo(unit, batch=second), stored()) == (2, sorted(corrected[:10]))


def test_a_replacement_that_may_or_may_not_correct_another_imports_rows_is_asked_about(unit):
    send(unit, STUDENTS[:10])
    second = send(unit, STUDENTS[:12])
    recoded = [[6 - row[0], 1, row[2]] for row in STUDENTS[:12]]
    with pytest.raises(Refusal, match="10 responses that this file lacks are in another import"):
        send(unit, recoded, replaces=second)
    send(unit, recoded, replaces=second, overlap="replace")
    assert stored() == sorted(recoded)


def test_a_replacement_with_only_its_own_rows_leaves_the_other_import_whole(unit):
    first = send(unit, STUDENTS[:10])
    send(unit, STUDENTS[10:12], replaces=send(unit, STUDENTS[:12]))
    assert (stored(), batches.undo(unit, batch=first)) == (sorted(STUDENTS[:12]), 10)


def test_replacing_a_late_file_keeps_its_student_who_answered_like_an_earlier_one(unit):
    approved(unit, [*STUDENTS[:5], TOP])
    late = send(unit, [TOP, STUDENTS[5]], overlap="append")
    send(unit, [TOP, STUDENTS[6]], replaces=late, overlap="append")
    assert stored() == sorted([*STUDENTS[:5], TOP, TOP, STUDENTS[6]])


def test_undoing_leaves_what_another_import_holds_and_says_so_beforehand(unit):
    first, second = send(unit, STUDENTS[:10]), send(unit, STUDENTS[:12])
    client = make.client(unit.user)
    shares = {batch: (share.added, share.only_here) for batch, share in client.get(make.url("imports")).context["past"]}
    assert shares == {first: (10, 0), second: (2, 2)}
    assert re.search(r"<strong>10</strong>\s*stay, since", client.get(make.url("batch_undo", first.pk)).text)
    stale = client.get(make.url("batch_undo", second.pk))
    assert re.search(r"<strong>2</strong>\s*will be deleted", stale.text)
    client.post(make.url("batch_undo", first.pk), {"rows": 0})
    assert stored() == sorted(STUDENTS[:12])
    assert "out of date" in client.post(make.url("batch_undo", second.pk), {"rows": 2}, follow=True).text
    assert re.search(r"<strong>12</strong>\s*will be deleted", client.get(make.url("batch_undo", second.pk)).text)
    client.post(make.url("batch_undo", second.pk), {"rows": 12})
    assert stored() == []


def test_a_file_that_adds_nothing_holds_its_rows_unless_it_is_an_earlier_import_again(unit):
    longer, shorter = send(unit, STUDENTS[:12]), send(unit, STUDENTS[:10])
    assert shorter and send(unit, STUDENTS[:10]) is None and send(unit, STUDENTS[:12]) is None
    assert batches.undo(unit, batch=longer) == 2
    assert stored() == sorted(STUDENTS[:10])


def test_a_replacement_holds_the_rows_that_it_shares_with_another_import(unit):
    first, second = send(unit, STUDENTS[:5]), send(unit, STUDENTS[5:10], overlap="append")
    send(unit, STUDENTS[:10], replaces=second)
    assert batches.undo(unit, batch=first) == 0


def test_a_late_file_that_is_appended_twice_or_in_a_longer_form_counts_once(unit):
    earlier, late = [*STUDENTS[:5], TOP], [TOP, *STUDENTS[5:7]]
    approved(unit, earlier)
    for rows in (late, late, [*late, TOP]):
        send(unit, rows, overlap="append")
    assert stored() == sorted([*earlier, *late, TOP])


def test_a_longer_export_can_be_undone_after_the_first_was_approved(unit):
    approved(unit, STUDENTS[:10])
    assert (batches.undo(unit, batch=send(unit, STUDENTS[:12])), stored()) == (2, sorted(STUDENTS[:10]))


def test_an_import_with_a_row_for_each_answer_is_counted_in_responses(unit):
    rows = [[question, f"Remark number {n}"] for question in ("What was good?", "Comments") for n in range(4)]
    imported(unit, [["question", "text"], *rows[1:]])
    assert batches.shares(m.Batch.objects.all()) == {m.Batch.objects.get().pk: batches.Share(4, 4, 7)}


RUN = st.tuples(st.integers(0, 8), st.integers(1, 8))


@pytest.mark.slow
@settings(max_examples=25)
@given(st.lists(st.one_of(RUN, st.integers(0, 5)), min_size=2, max_size=6))
def test_the_students_stored_are_those_of_the_imports_that_stand(unit, steps):
    with transaction.atomic():
        standing = {}
        for step in steps:
            if isinstance(step, tuple):
                if batch := send(unit, rows := STUDENTS[step[0] : sum(step)], overlap="add"):
                    standing[batch] = set(map(tuple, rows))
            elif standing:
                batch = list(standing)[step % len(standing)]
                told, before = batches.shares([batch])[batch.pk].only_here, len(stored())
                del standing[batch]
                assert batches.undo(unit, batch=batch) == told == before - len(stored())
            assert stored() == sorted(map(list, set().union(*standing.values())))
        transaction.set_rollback(True)
