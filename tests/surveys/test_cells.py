import pytest

from apps.accounts.models import Role
from apps.surveys import release
from apps.surveys.cells import headcount
from apps.surveys.models import Cell
from tests import factories as f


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
