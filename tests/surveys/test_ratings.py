import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.surveys.models import Question
from apps.surveys.ratings import Counts, answered, letter, margin, pool, totals_of


@given(st.lists(st.integers(1, 7), min_size=2, max_size=60))
def test_the_figures_are_those_of_the_answers_written_out(answers):
    counts = Counts(tuple(answers.count(point) for point in range(1, 8)))
    assert counts.mean == pytest.approx(statistics.mean(answers))
    assert counts.median == statistics.median(answers)
    assert counts.sd == pytest.approx(statistics.stdev(answers))
    assert counts.best_last("low").mean == pytest.approx(8 - counts.mean)


@pytest.mark.parametrize(
    ("points", "positiveness", "strength"),
    [
        ((1, 1, 6, 2), 0.8, 0.25),
        ((3, 2, 4, 1), 0.5, 0.4),
        ((0, 0, 4, 3, 3), 0.6, 0.5),
        ((2, 2, 4, 1, 1), 0.2, 0.75),
        ((5, 0, 0, 0, 0), 0, 0),
    ],
)
def test_positiveness_and_strength(points, positiveness, strength):
    assert (Counts(points).positiveness, Counts(points).strength) == (positiveness, strength)


def test_a_total_pools_answers_and_does_not_average_means():
    assert Counts.pooled([Counts((0, 0, 9)), Counts((1, 0, 0))]).mean == 2.8


def test_no_answers_give_no_figures():
    empty = Counts((0, 0, 0))
    assert [empty.mean, empty.median, empty.sd, empty.positiveness, empty.strength] == [None] * 5


def test_the_letters_run_from_the_best_corner_of_the_plane_to_the_worst():
    places = [(p, s) for p in (0.9, 0.75, 0.5, 0.1) for s in (0.8, 0.5)]
    letters = [letter(*place, bounds=[0.25, 0.5, 0.75], strength_bound=0.5) for place in places]
    assert letters == ["AA", "A", "B", "C", "DD", "D", "E", "F"]


def test_a_few_students_who_agree_still_leave_room_for_chance():
    assert margin(1.0, 10, 5) == pytest.approx(2.262 / 10**0.5, abs=1e-3)
    assert margin(0.0, 5, 5) > 0.5


def test_a_pool_counts_a_groups_students_once_however_many_questions_they_answered():
    first, second = [Counts((0, 2, 3)), Counts((1, 0, 3))], [Counts((0, 0, 6))]
    assert pool([first, [], second]) == (Counts((1, 2, 12)), 5 + 6)
    assert pool([]).counts.mean is None


def test_a_rating_counts_towards_its_totals_only_if_it_has_a_good_end():
    assert totals_of("low", True, "content") == ["overall", "content"]
    assert totals_of("high", False, "") == totals_of("none", True, "content") == []


def test_a_cells_answers_are_turned_best_last_with_co_tutors_apart_and_unanswered_ones_left_out():
    low, high = Question(institution_id=1, points=3, direction="low"), Question(institution_id=1, points=3, first=0)
    histogram = {"1": {"1": 4, "0": 9}, "2@a": {"3": 2}, "2@b": {"1": 1}, "2": {"0": 3}, "3": {"2": 5}}
    assert answered(histogram, {1: low, 2: high}) == [
        (low, Counts((0, 0, 4))),
        (high, Counts((0, 0, 2), 0)),
        (high, Counts((1, 0, 0), 0)),
    ]
