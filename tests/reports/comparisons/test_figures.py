import random
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from apps.reports.comparisons import chance
from apps.surveys import models as m
from apps.surveys.ratings import Counts
from tests import factories as f
from tests.reports.comparisons import history_scenes

pytestmark = pytest.mark.postgresql

HIGH, LOW = [5, 4] * 10, [2, 3, 1, 2] * 5


def estimate(points):
    return chance.mean(Counts(tuple(points.count(point) for point in range(1, 6))), len(points))


@given(*[st.lists(st.integers(1, 5), max_size=30).map(lambda more: [1, 5, *more])] * 2)
def test_a_gap_between_means_is_judged_as_by_welchs_test(a, b):
    expected = stats.ttest_ind(a, b, equal_var=False).pvalue
    assert chance.p_of_gap(estimate(a), estimate(b)) == pytest.approx(expected)


def test_shares_have_wilsons_interval_and_yatess_test():
    found, expected = chance.share(3, 20), stats.binomtest(3, 20).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(tuple(expected))
    assert chance.p_of_gap(found, chance.share(14, 25)) == pytest.approx(stats.chi2_contingency([[3, 17], [14, 11]])[1])
    assert chance.p_of_gap(chance.share(0, 9), chance.share(0, 7)) == 1
    assert chance.p_of_gap(chance.share(9, 9), chance.share(7, 7)) == 1
    # From the formulas, with no library.
    assert (found.low, found.high) == pytest.approx((0.0524, 0.3604), abs=1e-4)
    assert chance.p_of_gap(found, chance.share(14, 25)) == pytest.approx(0.01209, abs=1e-5)


@given(st.lists(st.floats(0, 0.2).filter(lambda p: round(p, 7) != p), min_size=1, max_size=20))
def test_many_checks_are_allowed_for_as_by_benjamini_and_hochberg(ps):
    largest = max((p for rank, p in enumerate(sorted(ps), 1) if p <= 0.05 * rank / len(ps)), default=-1)
    assert [p < chance.LEVEL for p in chance.corrected(ps)] == [p <= largest for p in ps]


def test_means_pool_answers_and_a_module_in_two_programmes_counts_once(institution):
    draw, both = random.Random(1), [f.programme("P1"), f.programme("P2")]
    source = {
        (code, year): [[draw.randint(1, 5) for _ in range(size)] for size in sizes]
        for code, sizes in (("A", (6, 25)), ("B", (9,)))
        for year in (2022, 2023)
    }
    for (code, year), classes in source.items():
        history_scenes.taught(
            code, year, *map(history_scenes.rated, classes), programmes=both if code == "A" else both[:1]
        )
    dean = history_scenes.director(both[0].school)

    found = history_scenes.document(dean, "heat_map", of=both[0].school.pk)

    def pooled(codes, year):
        return pytest.approx(mean(point for code in codes for group in source[code, year] for point in group))

    for codes, row in (*history_scenes.by_code(found["rows"]).items(), ("AB", found["total"])):
        assert [point.estimate.value for point in row["points"]] == [pooled(codes, 2022), pooled(codes, 2023)]
    school = history_scenes.document(dean, "attention")["schools"][0]
    assert [row["coverage"].responses for row in (school, *school["programmes"])] == [40, 40, 31]


def test_a_total_turns_reversed_questions_and_leaves_out_other_scales_and_difficulty(institution):
    content = {"dimension": "content"}
    form = history_scenes.form(
        "F", content, content | {"direction": "low"}, content | {"direction": "none"}, content | {"points": 7}
    )
    history_scenes.asked_with(form, "A", 2023, [{"1": 4, "2": 1, "3": 1, "4": 7}] * 5 + [{"1": 0}])

    totals = {
        row["measure"]["key"]: row["estimate"]
        for row in history_scenes.document(history_scenes.director(), "attention")["totals"]
    }

    assert {key: (found.value, found.students) for key, found in totals.items()} == {
        "content-5": (4.5, 5),
        "content-7": (7, 5),
    }


def test_questionnaires_are_compared_only_on_questions_mapped_as_equivalent(institution):
    old, new = (
        history_scenes.form(name, {"dimension": "content"}, {"dimension": "content"}) for name in ("Old", "New")
    )
    history_scenes.asked_with(old, "A", 2022, [{"1": 4, "2": 5}] * 6)
    history_scenes.asked_with(new, "A", 2023, [{"1": 3, "2": 1}] * 6)
    reader = history_scenes.director()
    row = history_scenes.document(reader, "heat_map")["rows"][0]
    assert row["change"] is None
    assert (row["points"][1].marks, row["points"][1].joined) == (("questionnaire",), False)

    new.questions.filter(number=1).update(same_as=old.questions.get(number=1))

    change = history_scenes.document(reader, "heat_map")["rows"][0]["change"]
    assert (change.before.value, change.after.value, change.shared) == (4, 3, 1)


def test_history_follows_a_rename_and_marks_a_new_tutor(institution):
    old = history_scenes.taught("OLD", 2022, history_scenes.rated(HIGH), tutor=f.tutor("Ann Ash"), programmes=[])
    new = history_scenes.taught("NEW", 2023, history_scenes.rated(LOW), tutor=f.tutor("Bob Birch"))
    new.module.succeeds.add(old.module)

    (row,) = history_scenes.document(history_scenes.director(new.module), "heat_map")["rows"]

    assert row["module"]["formerly"] == [str(old.module)]
    assert (row["change"].verdict, row["points"][1].marks) == ("fell", ("tutor", "name"))


def test_a_partly_released_year_is_compared_like_with_like(institution):
    for code, points in (("A", HIGH), ("B", LOW)):
        history_scenes.taught(code, 2022, history_scenes.rated(points))
        history_scenes.taught(code, 2023, history_scenes.rated(points), approve=code == "A")
    for year, points, day in ((2022, LOW, -5), (2023, HIGH, 30)):
        spring = m.Term.objects.create(
            year=f.term(year).year, name=f"Spring {year}", position=2, reexams_end=f.day(day)
        )
        history_scenes.taught("A", spring, history_scenes.rated(points))
    reader, query = history_scenes.director(), {"period": f.term(2023).year.pk}

    total = history_scenes.document(reader, "attention", **query)["totals"][0]

    assert (total["change"].before.value, total["change"].difference, total["compared"]) == (4.5, 0, 1)
    assert "1 of 3 offerings" in f.client(reader).get(f.url("programme"), query).text


def test_a_term_is_set_against_the_same_term_a_year_before(institution):
    terms = {}
    for year in (2022, 2023):
        terms[year] = m.Term.objects.create(year=f.term(year).year, name=f"S{year}", position=2, reexams_end=f.day(-5))
        history_scenes.taught("A", year, history_scenes.rated(LOW))
        history_scenes.taught("A", terms[year], history_scenes.rated(HIGH))

    found = history_scenes.document(history_scenes.director(), "attention", period=terms[2023].pk)

    assert (found["against"].name, found["totals"][0]["estimate"].value) == ("S2022", 4.5)


def test_a_real_fall_needs_attention_a_lone_sign_among_many_does_not(institution):
    steady, lucky = [3, 4, 5, 4] * 3, [5, 5, 4, 5] * 3
    for code in "ABCDEFGHIJ":
        history_scenes.taught(code, 2022, history_scenes.rated(lucky if code == "J" else steady))
        history_scenes.taught(code, 2023, history_scenes.rated(steady))
    history_scenes.taught("K", 2022, history_scenes.rated(HIGH[:6]))
    reader = history_scenes.director()
    found = history_scenes.document(reader, "attention")
    assert (found["attention"], list(history_scenes.by_code(found["watch"]))) == ([], ["J"])
    assert history_scenes.by_code(found["missing"])["K"]["coverage"].status == "absent"

    history_scenes.taught("K", 2023, history_scenes.rated(LOW[:8]))

    found = history_scenes.document(reader, "attention")
    assert history_scenes.by_code(found["attention"])["K"]["reasons"][0]["kind"] == "fell"
    assert list(history_scenes.by_code(found["falls"])) == ["K", "J"]
    assert history_scenes.by_code(found["modules"])["A"]["change"].verdict == "noise"


def test_aspects_are_shares_of_commenting_students_under_one_codebook(institution):
    def said(critical):
        twice = [{3: 3, 4: "negative|Workload|Too much", 5: "negative|Workload|Far too much"}] * critical
        return twice + [{3: 3, 4: "positive|Forum|A good forum"}] * (20 - critical) + [{3: 3, 4: "negative|X|dropped"}]

    history_scenes.taught("A", 2022, said(2))
    history_scenes.taught("A", 2023, said(15))
    history_scenes.analyse()
    reader = history_scenes.director()

    found = history_scenes.document(reader, "aspects")
    top = found["tones"][0]["rows"][0]
    assert found["commenters"] == [20, 20]
    assert (top["aspect"], top["change"].before.value, top["change"].after.value) == ("Workload", 0.1, 0.75)
    assert (top["change"].verdict, top["change"].tone) == ("rose", "bad")

    m.Answer.objects.filter(response__survey__term=f.term(2022)).update(analysed="another codebook")

    assert history_scenes.document(reader, "aspects")["tones"][0]["rows"][0]["change"].verdict == "unlike"
    assert "not analysed with the present codebook" in f.client(reader).get(f.url("aspect_trends")).text


def test_a_class_has_its_own_tutors_earlier_years(institution):
    ann = f.tutor("Ann Ash")
    history_scenes.taught("A", 2021, history_scenes.rated(HIGH), tutor=ann)
    history_scenes.taught("A", 2022, history_scenes.rated(LOW), tutor=f.tutor("Bob Birch"))
    history_scenes.taught("A", 2023, history_scenes.rated(HIGH), tutor=ann)

    (row,) = history_scenes.document(history_scenes.director(), "classes")["rows"]

    assert [old and old.value for old in row["earlier"]] == [4.5, None]
    assert (row["tutors"], row["change"].difference) == (["Ann Ash"], 0)


def test_a_fall_that_all_modules_share_is_said_once(institution):
    for code in "ABCDE":
        history_scenes.taught(code, 2022, history_scenes.rated([5, 5, 4] * 6))
        history_scenes.taught(code, 2023, history_scenes.rated([3, 3, 4] * 6 if code == "E" else [4, 4, 4] * 6))

    found = history_scenes.document(history_scenes.director(), "attention")

    assert found["general"] == [{"measure": "Overall rating", "fall": pytest.approx(2 / 3), "modules": 5, "of": 5}]
    assert list(history_scenes.by_code(found["attention"])) == ["E"]
    # The others fell no more than the rest, and are named only because that passes the institution's limit.
    assert {
        code: [one["kind"] for one in row["reasons"]] for code, row in history_scenes.by_code(found["watch"]).items()
    } == {code: ["fell"] for code in "ABCD"}
