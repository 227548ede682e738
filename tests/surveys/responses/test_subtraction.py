"""No adding, replacing or undoing lets anyone outside the unit isolate fewer than five students."""

from collections import Counter
from contextlib import suppress
from copy import deepcopy

import pytest
from django.db import transaction
from hypothesis import example, given, settings
from hypothesis import strategies as st

from apps.accounts.errors import Refusal
from apps.surveys import cells, gate, release
from apps.surveys.models import Batch, Response
from apps.surveys.responses import batches
from tests import factories as make
from tests.surveys.importing.steps import imported

CLASSES = "ABC"
SCALES = {name: {"points": 10, "direction": "higher"} for name in ("Class digit", "Tens", "Units")}
# An export holds a run of one class's students, as a survey tool's do; runs overlap in every way.
EXPORT = st.tuples(st.integers(0, 2), st.sampled_from([0, 0, 0, 1, 2, 5, 6]), st.integers(1, 11))
ACTIONS = ["ask", "add", "replace", "correct", "undo", "approve", "approve", "withdraw", "withdraw_cell"]


def student(ratings):
    """Each student's three ratings spell their number."""
    return tuple(ratings[key] for key in "123")


class World:
    def __init__(self):
        self.offering, self.unit = make.offering("M1"), make.access("unit")
        self.director = make.access("director", directs=make.programme())
        self.shown = {}

    def send(self, group, first, count, **choices):
        rows = [[group + 1, n // 10 + 1, n % 10 + 1] for n in range(first, first + count)]
        mapping = {"module": "M1", "term": "2024-2025", "class": CLASSES[group], "questions": SCALES}
        imported(
            self.unit, [list(SCALES), *rows], mapping=mapping | {"columns": dict.fromkeys(SCALES, "rating")}, **choices
        )

    def step(self, action, export):
        past = list(Batch.objects.filter(undone_at=None).order_by("created_at"))
        sealed = sorted(self.offering.cells.exclude(sealed_at=None), key=lambda cell: min(self.members(cell)))
        with suppress(Refusal):
            if action in ("ask", "add", "replace"):
                self.send(*export, overlap=action)
            elif action == "correct" and past:
                self.send(*export, replaces=past[export[2] % len(past)])
            elif action == "undo" and past:
                batches.undo(self.unit, batch=past[export[2] % len(past)])
            elif action in ("approve", "withdraw"):
                getattr(release, action)(self.unit, offering=self.offering)
            elif action == "withdraw_cell" and sealed:
                release.withdraw_cell(self.unit, cell=sealed[export[2] % len(sealed)])
        for cell in gate.cells(self.director, gate.Audience.DIRECTOR):
            self.shown.setdefault(cell, self.members(cell))

    def members(self, cell):
        return frozenset(map(student, cell.responses.values_list("ratings", flat=True)))


@pytest.fixture
def blank(institution):
    return World()


@pytest.mark.slow
@settings(max_examples=100)
@given(
    st.lists(EXPORT, min_size=2, max_size=3),
    st.lists(st.tuples(st.sampled_from(ACTIONS), EXPORT), min_size=3, max_size=7),
)
@example([(0, 0, 6), (1, 0, 2)], [("replace", (0, 1, 6)), ("add", (0, 1, 10)), ("undo", (0, 0, 2))])
@example([(0, 0, 3), (1, 0, 3)], [("withdraw_cell", (0, 0, 1)), ("ask", (0, 0, 9)), ("correct", (1, 1, 7))])
def test_sealed_cells_stay_sealed_through_any_imports(blank, exports, steps):
    with transaction.atomic():
        world = deepcopy(blank)
        for step in [*(("add", export) for export in exports), ("approve", None), *steps, ("approve", None)]:
            world.step(*step)
        stored = Counter(map(student, Response.objects.values_list("ratings", flat=True)))
        assert set(stored.values()) <= {1}, "nobody is stored twice"
        for cell, members in world.shown.items():
            assert world.members(cell) == members
            assert cell.histogram == cells.histogram(cell.responses.values_list("ratings", flat=True))
        views = list(world.shown.values())
        alike = Counter(frozenset(view for view in views if one in view) for one in frozenset().union(*views))
        assert min(alike.values(), default=5) >= 5
        assert views or len(stored) < 5 or any(action == "withdraw_cell" for action, _ in steps)
        transaction.set_rollback(True)
