import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.accounts.models import Role
from apps.reports.comparisons.periods import Offerings, extents
from apps.reports.models import Action
from apps.surveys import models as m
from apps.surveys import release
from tests import factories as f
from tests.pdfs import pdf_text
from tests.reports.comparisons import history_scenes

FAIR, HIGH, LOW = (history_scenes.rated(points * 4) for points in ([3, 4], [5, 5], [1, 2]))


def standing(years):
    return [extent.stands for extent in extents([Offerings(*year) for year in years])]


@pytest.mark.parametrize(
    ("years", "stands"),
    [
        pytest.param([(20, 20), (1, 20)], "+-", id="the others are not released"),
        pytest.param([(20, 20), (1, 1)], "+-", id="the others are not in the catalogue"),
        pytest.param([(20, 20), (10, 10)], "+-", id="only the first term is in"),
        pytest.param([(20, 20), (13, 20)], "+-", id="just under two thirds"),
        pytest.param([(21, 21), (14, 21)], "++", id="two thirds"),
        pytest.param([(1, 20)], "-", id="the very first release"),
        pytest.param([(20, 20), (1, 1), (20, 20)], "+-+", id="a year that was never finished"),
        pytest.param([(20, 20), (1, 1), (1, 1)], "+--", id="one offering two years running"),
        pytest.param([(2, 20), (2, 20)], "--", id="a trial two years running"),
        pytest.param([(8, 20), (7, 20), (1, 1)], "++-", id="most modules never have enough responses"),
        pytest.param([(20, 20), (8, 8), (8, 8), (8, 8)], "++++", id="the programme shrank"),
        pytest.param([(4, 4), (8, 8), (4, 12)], "++-", id="the programme grows"),
    ],
)
def test_a_year_stands_once_enough_of_it_has_results(years, stands):
    assert standing(years) == [mark == "+" for mark in stands]


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 10)), max_size=5), st.integers(3, 40), st.integers(1, 40))
def test_one_offering_never_stands_after_a_full_year_of_several(earlier, full, listed):
    years = [(shown, shown + more) for shown, more in earlier] + [(full + 40, full + 40), (1, listed)]
    assert standing(years)[-2:] == [True, False]


def two_years():
    """Module A is poor in the second, and an action of the programme answers that."""
    for code in "ABCD":
        history_scenes.taught(code, 2022, FAIR)
        history_scenes.taught(code, 2023, LOW if code == "A" else FAIR)
    fields = {"year": f.term(2023).year, "owner": "Ann", "due": f.day(9)}
    Action.objects.create(programme=f.programme(), text="For all", **fields)
    Action.objects.create(module=m.Module.objects.get(code="B"), text="For one", **fields)


def words(response):
    if response["Content-Type"] == "application/pdf":
        return pdf_text(response.content)
    return " ".join(response.text.split())


@pytest.mark.slow
@pytest.mark.parametrize("others", ["unreleased", "not imported", "not in the catalogue"])
def test_one_offering_of_a_new_year_does_not_stand_for_the_programme(institution, others):
    two_years()
    module = history_scenes.taught("B", 2024, HIGH).module
    for code in "" if others == "not in the catalogue" else "ACD":
        history_scenes.taught(code, 2024, *[LOW] * (others == "unreleased"), approve=False)
    reader = history_scenes.director()

    glance, pack = history_scenes.document(reader, "attention"), history_scenes.document(reader, "pack")

    for found in (glance, pack):
        assert (found["period"].name, found["against"].name) == ("2023-2024", "2022-2023")
        assert [(one["period"].name, one["coverage"].expected) for one in found["begun"]] == [("2024-2025", 4)]
    assert (
        list(history_scenes.by_code(glance["attention"]))
        == list(history_scenes.by_code(pack["attention"]["attention"]))
        == ["A"]
    )
    assert [column.name for column in pack["columns"]] == ["2022-2023", "2023-2024"]
    actions = {action["text"]: action for action in pack["actions"]}
    assert (actions["For all"]["after"], actions["For all"]["change"]) == (None, None)
    assert actions["For one"]["change"].verdict == "rose"
    assert history_scenes.document(reader, "history", of=module.pk)["period"].name == "2024-2025"
    assert "Too few results: 1 of about 4 offerings (2024-2025)" in words(f.client(reader).get(f.url("actions")))


@pytest.mark.slow
def test_whoever_chooses_a_thin_year_is_told_what_it_covers(institution):
    two_years()
    history_scenes.taught("B", 2024, HIGH)
    reader, query = history_scenes.director(), {"period": f.term(2024).year.pk}
    client = f.client(reader)

    found = history_scenes.document(reader, "attention", **query)

    assert [found[key][0]["change"].verdict for key in ("totals", "modules")] == ["thin", "rose"]
    for form in ("", "pdf"):
        text = words(client.get(f.url("programme"), query | {"as": form}))
        assert "2024-2025 has results for only 1 of about 4 offerings" in text
        assert "too few results to say which modules need attention" in text
        assert "No single module" not in text
    book = history_scenes.sheets(client.get(f.url("programme"), query | {"as": "xlsx"}))
    assert book["About"][1][-1] == "Too few results: 1 of about 4 offerings"
    assert "It is left out of this pack" in words(client.get(f.url("programme_pack"), query))


def test_the_year_takes_over_once_two_thirds_are_released_and_claims_no_more_than_it_has(institution):
    two_years()
    waiting = [history_scenes.taught(code, 2024, FAIR, approve=False) for code in "BCDA"]
    reader, opened = history_scenes.director(), []
    for offering in waiting[:3]:
        release.approve(history_scenes.unit(), offering=offering)
        opened.append(history_scenes.document(reader, "attention")["period"].name)

    assert opened == ["2023-2024", "2023-2024", "2024-2025"]
    assert "None of the 3 modules with ratings in 2024-2025" in words(f.client(reader).get(f.url("programme")))


def test_a_thin_year_is_passed_over_as_the_one_to_compare_with(institution):
    for code in "ABC":
        history_scenes.taught(code, 2021, FAIR)
        history_scenes.taught(code, 2023, HIGH)
    history_scenes.taught("A", 2022, LOW)

    pack = history_scenes.document(history_scenes.director(), "pack")

    points = pack["totals"][0]["points"]
    assert pack["against"].name == points[2].since.name == "2021-2022"
    assert [point.change and point.change.verdict for point in points] == [None, "thin", "rose"]


def test_a_year_with_only_its_first_term_opens_on_that_term_and_the_pack_waits(institution):
    spring = m.Term.objects.create(year=f.term(2022).year, name="Spring", position=2, reexams_end=f.day(-5))
    for code in "AB":
        module = history_scenes.taught(code, 2022, FAIR).module
        history_scenes.taught(code, spring, LOW)
        history_scenes.taught(code, 2023, FAIR)
    reader = history_scenes.director()

    found = history_scenes.document(reader, "attention")

    assert (found["period"].key, found["against"].key) == (f.term(2023).pk, f.term(2022).pk)
    assert history_scenes.document(reader, "pack")["period"].key == spring.year.pk
    # The new spring is not in the catalogue yet, so the module's autumn is set against its autumn.
    assert history_scenes.document(reader, "history", of=module.pk)["totals"][0]["change"].difference == 0


def test_one_module_in_common_is_not_the_change_of_a_programme(institution):
    history_scenes.taught("A", 2022, LOW)
    for code in "ABC":
        history_scenes.taught(code, 2023, HIGH)

    assert history_scenes.document(history_scenes.director(), "attention")["totals"][0]["change"].verdict == "thin"


def test_the_unit_counts_what_it_sees_and_each_programme_stands_or_not_by_itself(institution):
    for code in "ABCDEFGHI":
        programmes = [f.programme("P2" if code in "GHI" else "P1")]
        history_scenes.taught(code, 2022, FAIR, programmes=programmes)
        if code not in "HI":
            history_scenes.taught(code, 2023, HIGH, programmes=programmes, approve=code == "A")
    member = f.member(Role.UNIT)

    page = f.client(member).get(f.url("overview"))

    assert page.context["d"]["period"].name == "2023-2024"
    assert [row["change"].verdict for row in page.context["schools"][0]["programmes"]] == ["rose", "thin"]
    assert "Too few results: 1 of about 3 offerings" in page.text
    for kind, query in (("attention", {"released": 1}), ("pack", {})):
        assert history_scenes.document(member, kind, **query)["period"].name == "2022-2023"
