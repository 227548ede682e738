"""No one outside the unit can isolate fewer than five responses by subtracting what they have ever been shown."""

from collections import Counter
from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import example, given, settings
from hypothesis import strategies as st

from apps.accounts.access import access_for
from apps.accounts.errors import Refusal
from apps.accounts.models import Role
from apps.reports import approval
from apps.surveys import gate, release
from apps.surveys.cells import headcount
from apps.surveys.models import Cell, Question
from tests import factories as f
from tests.reports.scenes import documents, teacher, work

CLASSES = 4
POINTS = 200
STEPS = st.one_of(
    st.tuples(st.just("respond"), st.integers(0, CLASSES - 1), st.integers(1, 7)),
    st.tuples(
        st.sampled_from(["approve", "approve", "withdraw", "withdraw_cell"]), st.integers(0, 1), st.integers(0, 3)
    ),
)


class World:
    """Every response picks a point of its own on a very long scale, so a distribution shows exactly who is in it."""

    def __init__(self):
        f.questionnaire().questions.filter(number=2).update(points=POINTS)
        self.question = Question.objects.get(number=2).pk.hex
        self.offerings = [f.offering(), f.offering()]
        tutors = [teacher(f"Tutor {letter}") for letter in "ABCD"]
        self.classes = [f.class_group(self.offerings[place // 3], tutors[place]) for place in range(CLASSES)]
        self.readers = [f.member(Role.DIRECTOR, directs=f.programme()), *(tutor.user for tutor in tutors)]
        self.unit, self.made, self.seen = f.access(Role.UNIT), 0, set()

    def step(self, action, place, number):
        if action == "respond":
            f.respond(self.classes[place], [{2: self.made + n + 1} for n in range(number)])
            self.made += number
        offering = self.offerings[place % 2]
        sealed = sorted(offering.cells.exclude(sealed_at=None), key=lambda cell: min(cell.histogram["2"]))
        work()
        with suppress(Refusal):
            if action == "approve":
                approval.approve(self.unit, offering=offering)
            elif action == "withdraw":
                approval.withdraw(self.unit, offering=offering)
            elif action == "withdraw_cell" and sealed:
                release.withdraw_cell(self.unit, cell=sealed[number % len(sealed)])
        work()
        self.look()

    def look(self):
        """All readers pool what they see, which is more than any one of them has."""
        for reader in self.readers:
            for document in documents(reader):
                (counts,) = (q["counts"] for q in document["ratings"]["questions"] if q["key"] == self.question)
                self.seen.add(frozenset(point for point, n in enumerate(counts, 1) if n))
        for cell in gate.cells(access_for(self.readers[0]), gate.Audience.DIRECTOR):
            self.seen.add(frozenset(map(int, cell.histogram["2"])))

    def smallest_isolable(self):
        """Responses that lie in exactly the same views cannot be told apart by any sum or difference of them."""
        alike = Counter(frozenset(view for view in self.seen if point in view) for point in set().union(*self.seen))
        return min(alike.values(), default=None)


@settings(max_examples=6)
@given(
    sizes=st.lists(st.integers(1, 8), min_size=CLASSES, max_size=CLASSES), steps=st.lists(STEPS, min_size=4, max_size=7)
)
@example(sizes=[6, 3, 2, 5], steps=[("respond", 0, 1), ("withdraw", 0, 0), ("approve", 0, 0), ("approve", 1, 0)])
@example(sizes=[6, 3, 2, 5], steps=[("respond", 1, 4), ("respond", 0, 1), ("withdraw_cell", 0, 1), ("approve", 0, 0)])
def test_no_difference_between_any_reports_or_versions_is_under_five(institution, sizes, steps):
    with transaction.atomic():
        world = World()
        for place, size in enumerate(sizes):
            f.respond(world.classes[place], [{2: world.made + n + 1} for n in range(size)])
            world.made += size
        for step in [("approve", 0, 0), *steps]:
            world.step(*step)
        assert world.seen or sum(sizes[:3]) < 5
        assert (world.smallest_isolable() or 5) >= 5
        transaction.set_rollback(True)


@pytest.mark.parametrize(
    ("lone", "students"), [([""] * 6, 6), (["1", "1", "1", "2", "2", "3"], 3), (["", "", "1", "2", "2"], 4), ([], 0)]
)
def test_rows_with_no_respondent_count_as_their_most_answered_question(lone, students):
    assert headcount(lone) == students


def test_late_responses_leave_a_sealed_cell_alone(institution):
    group = f.class_group()
    f.respond(group, 6)
    release.approve(f.access(Role.UNIT), offering=group.offering)
    f.respond(group, 2)
    assert sorted(Cell.objects.values_list("kind", "size")) == [("class", 6), ("remainder", 2)]
    f.respond(group, 3)
    assert sorted(Cell.objects.values_list("kind", "size")) == [("class", 5), ("class", 6)]
