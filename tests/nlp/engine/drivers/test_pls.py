import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.nlp.engine.drivers.assessment import assess, resample
from apps.nlp.engine.drivers.path_model import SCHEMES, Block, PathModel, parse
from apps.nlp.engine.drivers.pls import Estimator, NotEstimable
from apps.nlp.engine.records import EngineError

PATHS = (("X", "Y"), ("X", "Z"), ("Y", "Z"))


def chain(rows=300, seed=0, noise=0.5):
    random = np.random.default_rng(seed)
    x = random.normal(size=rows)
    y = 0.6 * x + 0.8 * random.normal(size=rows)
    z = 0.5 * y + 0.75**0.5 * random.normal(size=rows)
    return np.repeat(np.column_stack([x, y, z]), 3, axis=1) + noise * random.normal(size=(rows, 9))


def model(mode="A", scheme="centroid", names="XYZ", paths=PATHS):
    return PathModel(tuple(Block(n, (f"{n}1", f"{n}2", f"{n}3"), mode) for n in names), paths, scheme)


def standard(table):
    return (table - table.mean(axis=0)) / table.std(axis=0)


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("mode", "AB")
def test_planted_paths_are_recovered(mode, scheme):
    estimator, table = Estimator(model(mode, scheme)), chain(20_000, noise=0.1)
    result = assess(estimator, table, estimator.fit(table))
    assert result["paths"] == pytest.approx({"X->Y": 0.6, "X->Z": 0, "Y->Z": 0.5}, abs=0.025)
    assert result["total_effects"]["X->Z"] == pytest.approx(0.3, abs=0.025)
    assert result["r2"] == pytest.approx({"Y": 0.36, "Z": 0.25}, abs=0.025)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_weights_are_a_fixed_point_of_their_scheme(scheme):
    table = standard(chain(60, noise=1.5))
    estimator = Estimator(model("A", scheme))
    estimate = estimator.fit(table)
    x, y, z = (table @ (estimator.membership * estimate.weights[:, None])).T
    r = np.corrcoef([x, y, z])[2, :2]
    inner = {"centroid": np.sign(r), "factorial": r, "path": np.linalg.lstsq(np.column_stack([x, y]), z)[0]}[scheme]
    weights = table[:, 6:].T @ (inner[0] * x + inner[1] * y)
    assert estimate.weights[6:] == pytest.approx(weights / (table[:, 6:] @ weights).std(), abs=1e-5)


def test_two_formative_blocks_give_the_first_canonical_correlation():
    table = standard(chain()[:, :6])
    canonical = np.linalg.svd(np.linalg.qr(table[:, :3])[0].T @ np.linalg.qr(table[:, 3:])[0])[1][0]
    assert Estimator(model("B", names="XY", paths=PATHS[:1])).fit(table).paths[0, 1] == pytest.approx(canonical)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(0, 1000), st.sampled_from(SCHEMES), st.sampled_from("AB"))
def test_units_and_row_order_change_nothing_in_a_scaled_model(seed, scheme, mode):
    random, table, estimator = np.random.default_rng(seed), chain(80, seed), Estimator(model(mode, scheme))
    other = random.permutation(table * random.uniform(0.01, 100, 9) + random.normal(size=9))
    assert estimator.fit(other).paths == pytest.approx(estimator.fit(table).paths, abs=1e-6)


def test_a_score_rises_with_its_anchor():
    table = chain()[:, :6] * [1, 1, 1, 1, -1, -1]
    first = Block("X", ("a", "b", "c"))
    signs = [
        np.sign(
            Estimator(PathModel((first, Block("Y", ("d", "e", "f"), "A", anchor)), PATHS[:1])).fit(table).paths[0, 1]
        )
        for anchor in ("", "d")
    ]
    assert signs == [-1, 1]


def test_communality_redundancy_and_intervals_follow_from_the_fit():
    estimator, table = Estimator(model()), chain()
    result = assess(estimator, table, estimator.fit(table), resample(estimator, table, samples=200))
    assert result["communality"]["Y"] == pytest.approx(np.mean([result["loadings"][f"Y{i}"] ** 2 for i in (1, 2, 3)]))
    assert result["redundancy"]["Y"] == pytest.approx(result["communality"]["Y"] * result["r2"]["Y"])
    low, high = result["intervals"]["paths"]["X->Y"]
    assert high - low == pytest.approx(2 * 1.96 * (1 - result["r2"]["Y"]) / 300**0.5, rel=0.25)
    assert result["intervals"]["paths"]["X->Z"][0] < 0 < result["intervals"]["paths"]["X->Z"][1]


def test_collinear_indicators_are_named_and_identical_ones_refused():
    estimator, table = Estimator(model("B")), chain(noise=1)
    table[:, 1] = table[:, 0] + 0.1 * table[:, 1]
    assert assess(estimator, table, estimator.fit(table))["collinear"] == ["X1", "X2"]
    table[:, 1] = table[:, 0]
    with pytest.raises(NotEstimable, match="block X are perfectly collinear"):
        estimator.fit(table)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"paths": [["X", "Y"], ["Y", "X"]]}, "form a loop"),
        ({"paths": [["X", "Q"]]}, "Q, which is not a block"),
        ({"paths": "X"}, "list of pairs"),
        ({"scheme": ["x"]}, "scheme must be"),
        ({"scaled": "no"}, "true or false"),
        ({"sheme": "path"}, "unknown key"),
        ({"blocks": {"X": {"indicators": ["a"]}, "Y": {"indicators": ["a"]}}}, "listed twice"),
        ({"blocks": {"X": {"indicators": ["a"], "mode": "C"}}}, "A or B"),
    ],
)
def test_a_faulty_model_is_refused_with_the_reason(change, message):
    sound = {"blocks": {"X": {"indicators": ["a"]}, "Y": {"indicators": ["b"]}}, "paths": [["X", "Y"]]}
    with pytest.raises(EngineError, match=message):
        parse(sound | change)
