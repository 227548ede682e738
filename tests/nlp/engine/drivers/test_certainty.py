import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import t

from apps.nlp.engine.drivers import contingency
from apps.nlp.engine.drivers.certainty import holm, judged
from apps.nlp.engine.drivers.classes import CLASS_SCORES
from apps.nlp.engine.drivers.regression import Units, regress, units
from tests import planted


def test_holms_rule_multiplies_by_the_number_left_and_never_falls():
    assert holm([0.04, 0.01, 0.03, 0.005, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.025, 0.6])


@given(st.lists(st.tuples(st.sampled_from(["clear", "likely", "direct", "unclear"]), st.floats(0, 0.02)), min_size=1))
def test_judging_findings_again_changes_nothing(links):
    once = judged([{"certainty": certainty, "plain_p": p} for certainty, p in links])
    assert judged(once) == once


def test_with_one_module_the_errors_are_hc3():
    x, noise = np.random.default_rng(0).normal(size=(2, 40))
    y = 0.3 * x + noise
    design = np.column_stack([np.ones(40), x])
    solver = np.linalg.pinv(design)
    scaled = (y - design @ solver @ y) / (1 - np.diag(design @ solver))
    expected = 2 * t.sf(abs(solver[1] @ y) / np.sqrt(solver[1] ** 2 @ scaled**2), 38)
    assert regress([x], y, *units(np.zeros(40, int)))[0] == pytest.approx((np.corrcoef(x, y)[0, 1], expected))


@pytest.mark.slow
@pytest.mark.parametrize("modules", [1, 4, 20])
def test_twelve_topics_that_mean_nothing_give_a_finding_at_most_one_time_in_twenty(modules):
    random, module = np.random.default_rng(1), np.arange(60) % modules
    alone, corrected = [], []
    for _ in range(150):
        rating, *topics = random.normal(size=(13, 60)) + 2 * random.normal(size=(13, modules))[:, module]
        ps = [p for _slope, p in regress(topics, rating, *units(module))]
        alone.append(min(ps) < 0.05)
        corrected.append(min(holm(ps)) < 0.05)
    assert np.mean(corrected) <= 0.05 < np.mean(alone)


@pytest.mark.parametrize("modules", [0, 4, 20])
def test_classes_that_merely_differ_in_tone_do_not_mark_a_table(modules):
    pearson, marked = [], []
    for seed in range(40):
        remarks, ratings = planted.classes(60, seed=seed, modules=modules)
        qualities = np.array([list(CLASS_SCORES).index(rating.quality) for rating in ratings])[remarks.classes]
        counted = Units(*(own[remarks.classes] for own in units(np.array([int(one.module) for one in ratings]))))
        table = contingency.table(remarks.sentiments, qualities, counted, "+0-", list(CLASS_SCORES))
        pearson.append(table["p"] < 0.01)
        marked.append(np.min(contingency.corrected({"": table})[""]["cell_ps"]) < 0.05)
    assert np.mean(marked) <= 0.05 < 0.5 < np.mean(pearson)
