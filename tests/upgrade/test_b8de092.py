"""A data folder and a backup that the released commit b8de092 made open with the same figures. See make.py."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.operations.processes import environment, evaluate, gnomi

FIGURES = ("counts", "n", "mean", "median", "sd", "positiveness", "strength")


@pytest.fixture(scope="module", params=["data folder", "backup, into PostgreSQL"])
def opened(request, postgres, tmp_path_factory):
    folder = tmp_path_factory.mktemp("b8de092")
    with ZipFile(Path(__file__).with_name("b8de092.zip")) as archive:
        archive.extractall(folder)
    before, story = folder / "before.json", f"story({str(folder / 'before.json')!r})"
    if request.param == "data folder":
        home = environment(folder / "data")
        gnomi("migrate", env=home)
        return json.loads(before.read_text()), json.loads(evaluate("tests.upgrade.story", story, env=home))
    home = environment(folder / "restored", DATABASE_URL=postgres.create("b8de092"))
    gnomi("restore", folder / "backup.zip", "--reopen", env=home)
    return json.loads(before.read_text()), json.loads(evaluate("tests.upgrade.story", story, env=home))


def pairs(opened, code, **wanted):
    """A module's documents, as they were and as they are."""
    before, after = (side["documents"] for side in opened)
    found = [
        (old, after[key])
        for key, old in before.items()
        if (old["module"] or {}).get("code") == code and wanted.items() <= old.items()
    ]
    assert found
    return found


def within(old, new):
    """Whether all that a document held is still there, unchanged."""
    if isinstance(old, dict):
        return all(key == "format" or within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return new == (pytest.approx(old) if isinstance(old, float) else old)


def test_ordinary_reports_open_unchanged_for_the_same_readers(opened):
    before, after = opened
    assert all(within(old, new) for old, new in pairs(opened, "PLAIN"))
    assert after["pages"] == [200]
    for name, keys in before["seen"].items():
        closed = {before["documents"][key]["module"]["code"] for key in set(keys) - set(after["seen"][name])}
        assert closed == ({"SHARED"} if name in ("ada", "ben") else set())
        assert set(after["seen"][name]) <= set(keys)


def test_released_reports_stay_as_they_are_but_for_a_tutors_name_that_was_readable(opened):
    was, now = opened[1]["issued"]
    assert was.keys() == now.keys()
    assert any(one["scope"] == "programme" and one["keep"] for one in now.values())
    changed = [key for key in was if was[key] != now[key]]
    assert changed
    assert [was[key]["title"] for key in changed if "liked hope" not in json.dumps(was[key])] == []
    assert "liked hope" not in json.dumps(now)
    assert opened[1]["pdf"] == "%PDF"


def test_what_was_not_approved_is_analysed_again_unasked_and_keeps_its_decisions(opened):
    after = opened[1]
    assert (after["left"]["PLAIN"], after["left"]["ZERO"]) == (["upgraded"], [])
    assert set(after["left"]["OPEN"]) <= {"review"}
    assert after["points"]
    assert all(after["points"])
    decided = {
        "The [name] was fun.": "clear",
        "The drone was fun.": "withheld",
        "The lecturer is a stupid idiot and I hope he dies.": "clear",
    }
    assert decided.items() <= after["open"].items()


def test_the_heads_are_learnt_again_from_the_same_corrections(opened):
    (earlier, labels), relearnt = opened[1]["heads"]
    assert (earlier, relearnt) == (False, [True, labels])
    assert opened[1]["corrected"] == [57, 57]


def test_a_frozen_model_counts_the_same_answers_alike(opened):
    first, again = opened[1]["frozen"]
    assert len(first) == 2
    assert again == pytest.approx(first, abs=2)


def test_only_reports_that_differ_wait_for_a_new_approval(opened):
    # Its six tutors' summary loses the rating, which nobody has placed outside teaching.
    assert [audience for code, audience in opened[1]["to_approve"] if code == "ZERO"] == ["colleagues"]
    assert {"PLAIN", "SHARED"} <= {code for code, _audience in opened[1]["to_approve"]}
    assert (opened[1]["ready"], opened[1]["blocked"]) == (["SHARED"], [])


def test_a_scale_from_zero_reads_one_lower_with_the_same_counts(opened):
    for old, new in pairs(opened, "ZERO"):
        for part in ("questions", "dimensions"):
            [was], [now] = old["ratings"][part], new["ratings"][part]
            lower = {"mean": was["mean"] - 1, "median": was["median"] - 1, "first": 0}
            assert within({name: was[name] for name in FIGURES} | lower, now)
    marks = [figure for one in opened[1]["beside"].values() for figure in (one["benchmark"] or {}).get("figures", ())]
    assert {(mark["first"], mark["mean"]) for mark in marks if mark["points"] == 11} == {(0, 5)}
    assert opened[1]["action"] == 5


def test_shifted_ratings_are_mended_and_the_import_that_cannot_be_is_named(opened):
    classes = pairs(opened, "SHIFT", audience="tutor")
    means = {old["class"]: [one["ratings"]["questions"][0]["mean"] for one in (old, new)] for old, new in classes}
    # Class B's 6 was stored as a 7, like the 7 beside it.
    assert means == {"A": [7.6, 7.6], "B": [pytest.approx(38 / 6), 6], "C": [6.6, 6.2]}
    after = opened[1]
    assert after["to_repeat"] == ["MIXED Module MIXED, 2024-2025, A", "SHIFT Module SHIFT, 2024-2025, B"]
    noted = [after["documents"][key] for key, one in after["beside"].items() if one["misread"]]
    assert {one["class"] for one in noted} == {"B", None}


def test_importing_every_file_again_adds_nothing_and_puts_the_last_rating_right(opened):
    after = opened[1]
    assert (after["added"], after["closed"]) == (0, {})
    assert after["repeated"] == [{"A": 7.6, "B": pytest.approx(35 / 6), "C": 6.2}, 0]
    assert after["mixed"] == {"Ada Quill": 5, "Ben Reed": 1}


def test_what_one_student_answered_has_left_the_released_reports(opened):
    for old, new in pairs(opened, "LONE"):
        means = [[row["mean"] for row in one["ratings"]["questions"]] for one in (old, new)]
        said = {section["question"]: section["counts"]["answers"] for section in new["sections"]}
        if old["audience"] == "unit":
            assert within(old, new)
        else:
            assert means[1] == [means[0][0], None]
            assert "Comments on the excursion" not in said
    [(_, own)] = pairs(opened, "LONE", audience="tutor")
    assert [quote["text"] for quote in own["sections"][-1]["quotes"]] == ["The minibus never came back."]


def test_answers_with_no_respondent_are_called_comments(opened):
    assert {new["counted"] for _, new in pairs(opened, "ROWS")} == {"comments"}


def test_a_longer_export_holds_the_rows_of_the_first_and_submissions_lose_their_order(opened):
    after = opened[1]
    assert after["twice"] == [[2, 2], [10, 0]]
    assert sorted(after["order"]) == list(range(20)) != after["order"]
