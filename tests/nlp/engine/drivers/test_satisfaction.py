import numpy as np
import pytest
from scipy.stats import chi2_contingency

from apps.nlp.engine.drivers import contingency
from apps.nlp.engine.drivers.classes import Remarks, Satisfaction, aggregate
from apps.nlp.engine.drivers.regression import Units
from apps.nlp.engine.drivers.satisfaction import Options, TooFewClasses, analyse
from apps.nlp.engine.drivers.seeded import assign
from apps.nlp.engine.topics.corpus import prepare
from tests import planted


def run(count, published=False, reference="other", **plant):
    return analyse(
        *planted.classes(count, **plant), planted.TOPICS, Options(reference, published=published, samples=150)
    )


def links(result):
    return {
        f["name"]: (f["certainty"], np.sign(f["effect"])) for f in result["findings"] if f["certainty"] != "unclear"
    }


def test_planted_effects_are_recovered_and_no_others():
    result = run(250, tone=(-3, 0, 3, 0, 0), link=1, spread=0.3)
    assert links(result) == {"affect": ("clear", 1), "exam": ("clear", -1), "teacher": ("clear", 1)}


def test_effects_are_read_against_the_reference_topic():
    result = run(250, reference="exam", tone=(-3, 0, 0, 0, 0), link=1, spread=0.2)
    assert {name: sign for name, (_, sign) in links(result).items()} == dict.fromkeys(
        ["affect", *planted.TOPICS[1:]], 1
    )
    assert "satisfied" not in result["blocks"]["affect"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_class_size_alone_shows_no_effect_but_links_the_published_counts(seed):
    shares, counts = run(200, spread=0, seed=seed), run(200, published=True, spread=0, seed=seed)
    assert links(shares) == {}
    assert shares["model"]["r2"]["affect"] < 0.25 < 0.9 < counts["model"]["r2"]["affect"]
    assert counts["model"]["collinear"]


def test_a_topic_that_only_changes_the_mood_is_not_said_to_go_with_satisfaction():
    assert set(links(run(300, link=1, worry=0.5))) == {"affect"}


def test_too_few_classes_are_refused_with_both_numbers():
    with pytest.raises(TooFewClasses, match=r"29 classes .* needs 30"):
        run(29)


def test_a_class_is_summed_as_the_equations_say():
    moods = np.array([[2, 0, 0, 2, 0], [0, 1, 0, 0, 0], [0, 0, 0, 1, 0], [0, 0, 0, 1, 0]], dtype=float)
    remarks = Remarks(np.zeros(4, int), np.array([0, 0, 0, 1]), np.array([0, 0, 1, 2]), np.array([0, 1, 2, 3]), moods)
    ratings = [Satisfaction(15 / 16, "AA")]
    shares, sums = ({k: v[0] for k, v in aggregate(remarks, ratings, "ab", published=p).items()} for p in (False, True))
    same = {"sentiment": 0.25, "emotion": -0.5, "amused": 0, "indignant": 0, "rating": 15 / 16, "quality": 3}
    assert sums == {"a": 3, "b": 1, "worried": 0.5, "sad": 1, "satisfied": 2.5, **same}
    assert shares == {"a": 0.75, "b": 0.25, "worried": 0.125, "sad": 0.25, "satisfied": 0.625, **same}


def test_a_chi_square_table_agrees_with_scipy():
    remarks, _ = planted.classes(20, tone=(-1, 0, 0, 0, 0))
    table = contingency.table(
        remarks.sentiments,
        remarks.topics,
        Units(remarks.classes, 0 * remarks.classes),
        ["+", "0", "-", "unused"],
        planted.TOPICS,
    )
    reference = chi2_contingency(table["observed"])
    assert (table["chi_square"], table["p"]) == pytest.approx((reference.statistic, reference.pvalue))
    assert table["rows"] == ["+", "0", "-"]
    assert table["residuals"][0][0] < -2 < 2 < table["residuals"][2][0]
    assert np.sum(table["contributions"]) == pytest.approx(1)


def test_seeds_name_their_topics_and_draw_in_sentences_without_a_seed():
    documents, truth = planted.answers([1 / 6] * 6, 1500, length=6)
    corpus = prepare(documents)
    topics, words = assign(corpus, [["T3W0", "t3w4"], ["absent"], ["t0w1"]])
    expected = np.array([2, 3, 3, 0, 3, 3])[truth[corpus.sources]]
    assert (topics == expected).mean() > 0.93
    assert [{word[:2] for word in leading} for leading in words] == [{"t3"}, set(), {"t0"}]
