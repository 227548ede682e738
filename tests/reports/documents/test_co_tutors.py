"""A rating belongs to the tutor who was rated."""

import json

import pytest

from apps.accounts.errors import Refusal
from apps.accounts.models import Role
from apps.nlp.analysis import staleness
from apps.surveys import models as m
from apps.surveys.catalogue import teaching
from tests import factories as f
from tests.reports.comparisons.history_scenes import document
from tests.reports.scenes import approve, documents, teacher
from tests.surveys.importing.steps import imported

PLACE = {"module": "M1", "term": "2024-2025", "class": "A"}
BY_ROW = ["Tutor", "The seminars were clear", "Overall", "Comments"]


@pytest.fixture
def scene(institution):
    ada, ben = teacher("Ada Quill"), teacher("Ben Reed")
    group = f.class_group(f.offering("M1"), ada, ben, code="A", enrolment=8)
    return f.access(Role.UNIT), group, ada, ben


def forms(name, point, remark, count=6):
    return [[name, point, point, f"The {remark} was number {n}."] for n in range(count)]


def seen(tutor):
    """The means and the text of all that a tutor can open."""
    own = documents(tutor.user)
    return {row["mean"] for one in own for row in one["ratings"]["questions"] if row["n"]}, json.dumps(own)


def assert_each_reads_only_their_own(ada, ben):
    (her_means, hers), (his_means, his) = seen(ada), seen(ben)
    assert (her_means, "heron" in hers, "walrus" in hers) == ({5}, True, False)
    assert (his_means, "heron" in his, "walrus" in his) == ({1}, False, True)


@pytest.mark.parametrize("together", [True, False])
def test_rows_about_each_tutor_of_one_class_give_each_a_report_of_their_own(scene, together):
    unit, group, ada, ben = scene
    hers, his = forms("Ada Quill", 5, "heron"), forms("Ben Reed", 1, "walrus")
    for rows in [hers + his] if together else [hers, his]:
        imported(unit, [BY_ROW, *rows], mapping=PLACE)
    approve(group.offering)
    assert_each_reads_only_their_own(ada, ben)
    [own] = documents(ada.user)
    assert (own["responses"], own["response_rate"], own["left_out"], own["counted"]) == (6, 0.75, 0, "students")

    director = f.member(Role.DIRECTOR, directs=f.programme())
    [both] = documents(director, scope="class")
    overall = [(row["tutor"], row["mean"]) for row in both["ratings"]["questions"] if row["overall"]]
    assert overall == [("Ada Quill", 5), ("Ben Reed", 1)]
    assert [section["question"] for section in both["sections"]] == ["Comments (Ada Quill)", "Comments (Ben Reed)"]
    assert (both["responses"], both["response_rate"], both["counted"]) == (12, 0.75, "comments")
    rows = [(row["tutors"], row["estimate"].value, row["rate"]) for row in document(director, "classes")["rows"]]
    assert rows == [(["Ada Quill"], 5, 0.75), (["Ben Reed"], 1, 0.75)]


def test_a_co_tutor_who_is_added_later_reads_nothing_of_the_first(institution):
    unit, ada, ben = f.access(Role.UNIT), teacher("Ada Quill"), teacher("Ben Reed")
    group = f.class_group(f.offering("M1"), ada, code="A")
    imported(unit, [BY_ROW, *forms("Ada Quill", 5, "heron")], mapping=PLACE)
    approve(group.offering)
    imported(unit, [BY_ROW, *forms("Ben Reed", 1, "walrus")], mapping=PLACE)
    teaching.confirm(unit, teaching=ben.teachings.get())
    assert "heron" not in seen(ben)[1]
    staleness.rerun(None)
    approve(group.offering)
    assert_each_reads_only_their_own(ada, ben)


def test_three_students_who_rate_two_tutors_are_still_too_few(scene):
    unit, *_ = scene
    imported(unit, [BY_ROW, *forms("Ada Quill", 5, "heron", 3), *forms("Ben Reed", 1, "walrus", 3)], mapping=PLACE)
    assert list(m.Cell.objects.values_list("kind", "size")) == [("remainder", 6)]


def test_a_tutor_with_too_few_forms_is_told_so_and_gets_none_of_the_others(scene):
    unit, group, _ada, ben = scene
    imported(unit, [BY_ROW, *forms("Ada Quill", 5, "heron"), *forms("Ben Reed", 1, "walrus", 3)], mapping=PLACE)
    approve(group.offering)
    assert documents(ben.user) == []
    assert "no group of 5 or more forms about you" in f.client(ben.user).get(f.url("my_modules")).text


def test_a_respondents_answers_about_two_tutors_are_two_responses(scene):
    unit, group, ada, ben = scene
    said = [("Ada Quill", 5, "heron"), ("Ben Reed", 1, "walrus")]
    rows = [
        [f"s{n}", name, *answer]
        for n in range(5)
        for name, point, remark in said
        for answer in (["Overall", point], ["Comments", f"The {remark} was number {n}."])
    ]
    imported(unit, [["Respondent id", "Tutor", "Question", "Answer"], *rows], mapping=PLACE)
    approve(group.offering)
    assert_each_reads_only_their_own(ada, ben)


def test_the_same_file_is_not_stored_again_under_the_other_tutor_but_can_be_moved_there(scene):
    unit, _group, _ada, ben = scene
    batch = imported(unit, [BY_ROW, *forms("Ada Quill", 5, "heron")], mapping=PLACE)["batch"]
    with pytest.raises(Refusal, match="stored under another tutor"):
        imported(unit, [BY_ROW, *forms("Ben Reed", 5, "heron")], mapping=PLACE, dry_run=False)
    imported(unit, [BY_ROW, *forms("Ben Reed", 5, "heron")], mapping=PLACE, replaces=m.Batch.objects.get(pk=batch))
    assert list(m.Cell.objects.values_list("tutors", "size")) == [(ben.pk.hex, 6)]


def test_rows_that_were_stored_with_no_tutor_learn_theirs_from_the_file(scene):
    unit, group, ada, ben = scene
    table = [BY_ROW, *forms("Ada Quill", 5, "heron"), *forms("Ben Reed", 1, "walrus")]
    imported(unit, [row[1:] for row in table], mapping=PLACE)
    assert imported(unit, table, mapping=PLACE)["corrected"] == 12
    approve(group.offering)
    assert_each_reads_only_their_own(ada, ben)


@pytest.mark.parametrize("his", [6, 3])
def test_rows_that_were_approved_with_no_tutor_are_parted_if_each_tutors_are_enough(scene, his):
    unit, group, ada, ben = scene
    table = [BY_ROW, *forms("Ada Quill", 5, "heron"), *forms("Ben Reed", 1, "walrus", his)]
    imported(unit, [row[1:] for row in table], mapping=PLACE)
    approve(group.offering)
    outcome = imported(unit, table, mapping=PLACE)
    assert (outcome["sealed_together"], documents(ada.user)) == ([str(group)] if his < 5 else [], [])
    assert m.Offering.objects.get().approved_at is None
    approve(group.offering)
    if his < 5:
        assert (documents(ada.user), documents(ben.user)) == ([], [])
        director = f.member(Role.DIRECTOR, directs=f.programme())
        assert {(one["class"], one["responses"]) for one in documents(director)} == {(None, 9)}
    else:
        assert_each_reads_only_their_own(ada, ben)


@pytest.mark.parametrize(("sizes", "shown"), [({"A": 3}, set()), ({"A": 2, "B": 2, "C": 2}, {12})])
def test_approved_forms_that_turn_out_to_be_about_two_tutors_need_enough_students_to_be_shown(scene, sizes, shown):
    unit, group, ada, ben = scene
    for code in "BC":
        f.class_group(group.offering, ada, ben, code=code)
    rows = [
        [name, code, point, point, f"Remark {n} of {code}."]
        for code, each in sizes.items()
        for name, point in (("Ada Quill", 5), ("Ben Reed", 1))
        for n in range(each)
    ]
    table, place = [["Tutor", "Class", *BY_ROW[1:]], *rows], {"module": "M1", "term": "2024-2025"}
    imported(unit, [row[1:] for row in table], mapping=place)
    approve(group.offering)
    imported(unit, table, mapping=place)
    if shown:
        approve(group.offering)
    director = f.member(Role.DIRECTOR, directs=f.programme())
    assert {one["responses"] for one in documents(director, scope="module")} == shown
    assert m.Cell.objects.filter(withdrawn_at=None).exists() == bool(shown)


def test_approved_rows_learn_their_tutors_from_one_file_after_the_other(scene):
    unit, group, ada, ben = scene
    hers, his = forms("Ada Quill", 5, "heron"), forms("Ben Reed", 1, "walrus")
    imported(unit, [row[1:] for row in [BY_ROW, *hers, *his]], mapping=PLACE)
    approve(group.offering)
    for rows in (hers, his):
        assert imported(unit, [BY_ROW, *rows], mapping=PLACE)["corrected"] == 6
    approve(group.offering)
    assert_each_reads_only_their_own(ada, ben)


def test_approved_rows_that_turn_out_to_be_about_both_tutors_stay_open(scene):
    unit, group, ada, _ben = scene
    table = [BY_ROW, *forms("Ada Quill; Ben Reed", 5, "heron")]
    imported(unit, [row[1:] for row in table], mapping=PLACE)
    approve(group.offering)
    assert not imported(unit, table, mapping=PLACE)["changes"]
    assert seen(ada)[0] == {5}


def test_tutors_with_questionnaires_of_their_own_do_not_halve_the_response_rate(scene):
    unit, group, _ada, _ben = scene
    imported(unit, [BY_ROW, *forms("Ada Quill", 5, "heron", 8)], mapping=PLACE)
    imported(unit, [["Tutor", "The lab was safe"], *[["Ben Reed", 2]] * 8], mapping=PLACE)
    approve(group.offering)
    director = f.member(Role.DIRECTOR, directs=f.programme())
    assert {one["response_rate"] for one in documents(director)} == {1}
    assert document(director, "attention")["modules"][0]["coverage"].rate == 1


def test_a_name_that_the_unit_does_not_confirm_leaves_the_responses_with_the_classs_tutor(institution):
    unit, ada = f.access(Role.UNIT), teacher("Ada Quill")
    group = f.class_group(f.offering("M1"), ada, code="A")
    imported(unit, [BY_ROW, *forms("Cora Leader", 5, "heron")], mapping=PLACE, create=True)
    teaching.confirm(unit, teaching=m.Teaching.objects.get(status="proposed"), teaches=False)
    approve(group.offering)
    assert [one["responses"] for one in documents(ada.user, scope="class")] == [6]


BY_COLUMN = ["Is clear [Ada Quill]", "Is clear [Ben Reed]", "Comments about Dr Quill", "Comments about Dr Reed"]
COLUMNS = [[5, 1, f"The heron was number {n}.", f"The walrus was number {n}."] for n in range(6)]


@pytest.mark.parametrize("tutors", [[], ["Ada Quill", "Ben Reed"], ["Ada Quill"]])
def test_a_heading_that_names_a_tutor_of_the_class_is_about_that_tutor(scene, tutors):
    unit, group, ada, ben = scene
    for _again in range(2):
        imported(unit, [BY_COLUMN, *COLUMNS], mapping=PLACE | {"tutors": tutors})
    assert list(m.Question.objects.values_list("text", "about_tutor")) == [
        ("Is clear", True),
        ("Comments about …", True),
    ]
    approve(group.offering)
    assert_each_reads_only_their_own(ada, ben)
    [own] = documents(ben.user, scope="class")
    assert (own["responses"], own["sections"][0]["question"]) == (6, "Comments about Ben Reed")


def test_a_heading_is_about_its_tutor_even_if_the_class_gets_its_tutors_later(institution):
    unit, group = f.access(Role.UNIT), f.class_group(f.offering("M1"), code="A")
    imported(unit, [BY_COLUMN, *COLUMNS], mapping=PLACE)
    ada, ben = teacher("Ada Quill"), teacher("Ben Reed")
    for tutor in (ada, ben):
        teaching.confirm(unit, teaching=teaching.assign(unit, class_group=group, tutor=tutor))
    assert imported(unit, [BY_COLUMN, *COLUMNS], mapping=PLACE)["kept"] == 6
    approve(group.offering)
    assert_each_reads_only_their_own(ada, ben)


def test_a_heading_that_may_mean_two_tutors_of_the_module_reaches_no_third(scene):
    unit, group, ada, ben = scene
    f.class_group(group.offering, teacher("Cora Reed"), code="B")
    imported(unit, [BY_COLUMN, *COLUMNS], mapping=PLACE)
    approve(group.offering)
    assert_each_reads_only_their_own(ada, ben)
