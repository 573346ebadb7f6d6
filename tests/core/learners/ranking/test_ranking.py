"""The search for tables of points that rank well."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from scmlearn.basics.arrays import Words
from scmlearn.certificates.goals import Aim
from scmlearn.data.rows import RawRows
from scmlearn.forms.risk_card import RiskCurve
from scmlearn.learners.points import PointsSettings
from scmlearn.learners.ranking import ranking_table
from scmlearn.learners.ranking.search import balanced_cutoff
from scmlearn.search.halves import TrainingPart
from scmlearn.search.versions import search_for
from tests.core.problems import learner, problem


def sample_of(columns, y):
    whole = problem(learner("points"), columns, np.asarray(y, np.int64), halves=2)
    return TrainingPart.on(whole, np.arange(len(y))).sample


def searched(columns, y, **settings):
    return ranking_table(sample_of(columns, y), PointsSettings(**settings)).tally


def patients(seed, rows):
    """The columns, the labels and the true log odds. `dose` is worst in the middle."""
    rng = np.random.default_rng(seed)
    age, dose = rng.integers(20, 90, rows).astype(float), rng.normal(5, 1, rows).round(2)
    ward, marker = rng.integers(0, 6, rows), rng.lognormal(0, 1, rows).round(3)
    untested = rng.random(rows) < 0.15
    logits = (age - 55) / 20 - (dose - 5) ** 2 / 2 + (ward % 3 == 0) - 1.8
    logits += np.where(untested, 1.0, -np.log(marker) / 2)
    columns = {
        "age": age,
        "dose": dose,
        "ward": Words(ward, tuple("abcdef")),
        "marker": np.where(untested, np.nan, marker),
        "noise": rng.random(rows),
    }
    return columns, logits + rng.logistic(size=rows) > 0, logits


def auc_of(tally, columns, y):
    return roc_auc_score(y, tally.totals(RawRows.from_columns(columns)))


def test_ranks_nearly_as_well_as_the_truth():
    tally = searched(*patients(0, 2000)[:2])
    columns, y, logits = patients(1, 10_000)
    assert auc_of(tally, columns, y) > roc_auc_score(y, logits) - 0.02
    assert tally.size <= 20
    assert all(0 < abs(item.points[0]) <= 10 for item in tally.items)


def test_joins_columns_that_matter_only_together_unless_told_not_to():
    rng = np.random.default_rng(0)
    columns = {name: rng.integers(0, 10, 1500).astype(float) for name in "abcd"}
    y = ((columns["a"] > 4) == (columns["b"] > 4)) ^ (rng.random(1500) < 0.05)
    assert auc_of(searched(columns, y), columns, y) > 0.93
    for settings in ({"joined": 1}, {"increasing": ["a"]}):
        assert all(len(item.conditions) == 1 for item in searched(columns, y, **settings).items)


def test_a_monotone_table_joins_columns_that_rise_together():
    rng = np.random.default_rng(0)
    columns = {name: rng.integers(0, 10, 1500).astype(float) for name in "ab"}
    y = ((columns["a"] > 4) & (columns["b"] < 5)) ^ (rng.random(1500) < 0.15)
    tally = searched(columns, y, monotone=True)
    a, b = np.indices((10, 10), float).reshape(2, -1)
    totals = tally.totals(RawRows.from_columns({"a": a, "b": b})).reshape(10, 10)
    assert any(len(item.conditions) > 1 for item in tally.items)
    assert np.diff(totals, axis=0).min() >= 0 >= np.diff(totals, axis=1).max()


def test_a_sharp_cut_between_two_quantiles_is_not_blurred():
    x = np.random.default_rng(0).permutation(1000) / 1000
    assert auc_of(searched({"x": x}, x > 0.66), {"x": x}, x > 0.66) == 1


def test_a_goal_gets_the_table_that_ranks_unless_its_run_began_with_version_1():
    points, sample = learner("points"), sample_of(*patients(0, 400)[:2])

    def table(aim, version):
        return search_for(points, aim, version)(sample)[0].classifier

    assert table(Aim.COST, 2) == table(Aim.LEAST_RATE, 2) == ranking_table(sample, points.settings)
    assert table(Aim.COST, 1) == table(Aim.ERROR, 1) == table(Aim.ERROR, 2) != table(Aim.COST, 2)


def test_on_few_rows_the_table_that_ranks_also_competes_for_the_fewest_errors():
    points, (columns, y, _) = learner("points"), patients(0, 400)
    sample = sample_of(columns, y)
    direct, ranking = points.search()(sample)
    assert [direct] == points.search(1)(sample)
    assert (direct.stake, ranking.stake) == (1, 3)
    tally = ranking.classifier.tally
    assert tally.items == ranking_table(sample, points.settings).tally.items
    totals = tally.totals(sample.raw)
    risks = LogisticRegression().fit(totals[:, None], y).predict_proba(totals[:, None])[:, 1]
    assert risks[totals > tally.cutoff].min() > 0.48 and risks[totals <= tally.cutoff].max() < 0.52


def test_the_direct_table_keeps_the_whole_stake_where_the_other_adds_nothing():
    x, points = np.arange(300.0) % 10, learner("points")
    rare = np.random.default_rng(0).random(300) < 0.02 * x  # no total has a risk above a half
    for columns, y in [({"x": x}, rare), ({"x": x}, x > 4), patients(0, 501)[:2]]:
        assert len(points.search()(sample_of(columns, y))) == 1


def test_separable_classes_are_separated():
    rng = np.random.default_rng(0)
    columns = {"x": rng.integers(0, 10, 400).astype(float), "noise": rng.random(400)}
    y = columns["x"] > 6
    assert np.array_equal(searched(columns, y).predict(RawRows.from_columns(columns)), y)


def test_finds_the_useful_among_thousands_of_columns():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(1500, 1200))
    y = values[7] - values[1234] + rng.logistic(size=1200) > 2
    training, test = ({f"x{j}": v[s] for j, v in enumerate(values)} for s in np.s_[:600, 600:])
    tally = searched(training, y[:600], include=["x3"])
    assert {"x3", "x7", "x1234"} <= tally.columns
    assert (
        auc_of(tally, test, y[600:])
        > roc_auc_score(y[600:], (values[7] - values[1234])[600:]) - 0.06
    )


def awkward_tables():
    rng = np.random.default_rng(0)
    x, coin = rng.normal(size=300), rng.random(300) < 0.3
    many = Words(rng.integers(-1, 280, 300), tuple(map(str, range(280))))
    yield "two rows", {"x": np.array([0.0, 1.0])}, [0, 1]
    yield "one positive", {"x": x, "z": x[::-1]}, np.arange(300) == 5
    yield "one negative", {"x": x}, np.arange(300) != 5
    yield "pure noise", {"x": x, "z": x[::-1]}, coin
    yield "no association at all", {"x": np.array([0.0, 0, 1, 1])}, [0, 1, 0, 1]
    yield "one value or none", {"x": np.where(x > 0, 1.0, np.nan)}, coin
    yield "hundreds of categories", {"code": many}, coin
    yield "copies", {"x": x, "y": x, "z": -x}, x > 1
    yield "extremes", {"x": np.where(x > 0, 1e99, 1e-300) * x}, coin
    yield "one odd row", {"x": (np.arange(300) == 7) * 1.0}, coin


@pytest.mark.parametrize(
    ("columns", "y"), [pytest.param(c, y, id=n) for n, c, y in awkward_tables()]
)
def test_some_training_total_reaches_the_cutoff_and_some_does_not(columns, y):
    assert set(searched(columns, y).predict(RawRows.from_columns(columns))) == {0, 1}


@pytest.mark.parametrize("seed", range(10))
def test_cutoff_makes_sensitivity_and_specificity_most_alike(seed):
    rng = np.random.default_rng(seed)
    y = np.arange(40) % 4 == 0
    totals = 3 * rng.integers(-3, 3, 40) + 2 * y

    def difference(least):
        return round(abs((totals[y] >= least).mean() - (totals[~y] < least).mean()), 9)

    assert balanced_cutoff(totals, y * 1) + 1 == min(np.unique(totals)[1:], key=difference)


@pytest.mark.parametrize("label", [0, 1])
def test_the_estimate_is_flat_on_rows_of_one_class(label):
    for seed in range(5):
        totals = np.random.default_rng(seed).integers(0, 12, 200)
        assert RiskCurve.fitted(totals, np.full(200, label)).slope == 0
