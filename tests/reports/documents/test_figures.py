"""Figures are on the numbers that students saw, count what they say they count, and never show what few answered."""

import json

import pytest

from apps.accounts.models import Role
from apps.reports.models import Report
from apps.surveys import models as m
from tests import factories as f
from tests.reports.comparisons.history_scenes import document, sheets
from tests.reports.scenes import CHANGE, GOOD, approve, documents, teacher
from tests.surveys.importing.steps import imported

PLACE = {"module": "M1", "term": "2024-2025"}
LONE = "The minibus never came back for us."


@pytest.fixture
def offering(institution):
    return f.offering("M1")


@pytest.fixture
def director(institution):
    return f.member(Role.DIRECTOR, directs=f.programme())


def test_a_scale_from_zero_is_shown_on_its_own_numbers_everywhere(offering, director):
    ada = teacher("Ada Quill")
    f.class_group(offering, ada)
    imported(f.access(Role.UNIT), [["Overall (0-10)"], [0], [7], [8], [10], [10]], mapping=PLACE)
    approve(offering)
    [own] = documents(ada.user, scope="class")
    for figures in (*own["ratings"]["questions"], *own["ratings"]["dimensions"]):
        assert (figures["first"], figures["mean"], figures["median"], figures["positiveness"]) == (0, 7, 8, 0.8)

    client, report = f.client(ada.user), Report.objects.get(audience="tutor", state="issued")
    page = client.get(f.url("report", report.pk)).text
    assert "<strong>7.00</strong> overall rating, on a scale of 0–10" in " ".join(page.split())
    assert "1 chose 0; 0 chose 1" in page and "2 chose 10" in page and "chose 11" not in page
    row = dict(zip(*sheets(client.get(f.url("report_spreadsheet", report.pk)))["Questions"], strict=True))
    assert [row[name] for name in ("Mean", "Chose 0", "Chose 10", "Scale")] == [7, 1, 2, "0–10"]
    history = client.get(f.url("my_history")).text
    assert "(0–10)" in history and "7.00" in history

    [total] = document(director, "attention")["totals"]
    assert (total["measure"]["key"], total["estimate"].value, total["estimate"].high) == ("overall-11", 7, 10)
    assert 'class="trend"' not in f.client(director).get(f.url("module_history"), {"of": offering.module_id}).text
    f.class_group(later := f.offering("M1", in_term=f.term(2025)), ada)
    imported(f.access(Role.UNIT), [["Overall (0-10)"], *[[7]] * 5], mapping=PLACE | {"term": "2025-2026"})
    approve(later)
    chart = f.client(director).get(f.url("module_history"), {"of": offering.module_id}).text
    assert '#55626f">0</text>' in chart and '#55626f">11</text>' not in chart


def test_scales_of_one_length_that_start_from_different_numbers_are_never_pooled(offering, director):
    f.class_group(offering)
    imported(f.access(Role.UNIT), [["The slides (0-4)", "The notes (1-5)"], *[[4, 2]] * 5], mapping=PLACE)
    approve(offering)
    [module] = documents(director, scope="module")
    assert [(total["first"], total["mean"]) for total in module["ratings"]["dimensions"]] == [(0, 4), (1, 2)]
    compared = {
        total["measure"]["label"]: total["estimate"].value for total in document(director, "attention")["totals"]
    }
    assert compared == {"Content (0–4)": 4, "Content (1–5)": 2}


def test_what_fewer_than_three_of_a_cell_answered_stays_with_the_unit(offering, director):
    ada, both = teacher("Ada Quill"), teacher("Ben Reed", Role.UNIT)
    sparse = [{3: 4, 4: GOOD[n]} for n in range(6)]
    sparse[0] |= {2: 1, 5: LONE}
    sparse[1] |= {2: 0, 5: "N/A"}
    sparse[2] |= {2: 0, 5: "Not applicable"}
    f.respond(f.class_group(offering, ada), sparse)
    f.respond(f.class_group(offering, both), [{2: 5, 3: 4, 5: CHANGE[n]} for n in range(5)])
    unit = approve(offering)

    def material(one):
        row = next(row for row in one["ratings"]["questions"] if row["dimension"] == "content")
        return row["counts"], row["not_applicable"], row["left_out"]

    def asked(one):
        said = {
            s["question"]: [one["sentences"][r]["text"] for refs in s["comments"] for r in refs]
            for s in one["sections"]
        }
        return [question for question, texts in said.items() if LONE in texts]

    [own] = documents(ada.user, scope="class")
    assert (material(own), asked(own)) == (([0] * 5, 0, 6), [""])
    assert [section["question"] for section in own["sections"]] == ["What was good?", ""]
    assert [total["mean"] for total in own["ratings"]["dimensions"] if total["key"] == "content"] == [None]
    for reader in (ada.user, director, both.user):
        for wider in documents(reader, class_group=None):
            assert material(wider) == ([0, 0, 0, 0, 5], 0, 6)
            assert asked(wider) == [""] or (wider["audience"], asked(wider)) == ("colleagues", [])
    [whole] = documents(unit.user, scope="module", audience="unit")
    assert (material(whole), asked(whole)) == (([1, 0, 0, 0, 5], 2, 0), ["What should change?"])

    page = f.client(ada.user).get(f.url("report", Report.objects.get(tutor=ada, state="issued").pk)).text
    assert LONE in page and "Other comments" in page and "What should change?" not in page
    for reader, mean in ((director, 5), (both.user, 5), (unit.user, 26 / 6)):
        assert document(reader, "heat_map", measure="content-5")["total"]["estimate"].value == pytest.approx(mean)


@pytest.mark.parametrize("respondents", [False, True])
def test_comments_are_counted_where_students_cannot_be_told_apart(offering, director, respondents):
    f.class_group(offering)
    said = {"What was good?": GOOD[:9], "What should change?": CHANGE[:9]}
    rows = [[f"s{n}", question, text] for question, texts in said.items() for n, text in enumerate(texts)]
    table = [["Respondent id", "Question", "Answer"], *rows]
    imported(f.access(Role.UNIT), [row[not respondents :] for row in table], mapping=PLACE)
    approve(offering)
    [module] = documents(director, scope="module")
    unit, base = ("students", 9) if respondents else ("comments", 18)
    assert (module["responses"], module["counted"], module["commenters"]) == (9, unit, base)
    page = f.client(director).get(f.url("report", Report.objects.get(scope="module", audience="director").pk)).text
    assert ("students commented" in page, " students</span>" in page) == (respondents, respondents)
    assert ("9 students" in json.dumps([section["summary"] for section in module["sections"]])) == respondents
    shares = [row["estimate"] for table in document(director, "aspects")["tones"] for row in table["rows"]]
    assert {(share.counted, share.students) for share in shares} == {(unit, base)}
    assert m.Cell.objects.get().size == 9
