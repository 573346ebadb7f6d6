"""The screen of packed columns, and the tables of points that follow it."""

import numpy as np
import pytest
import scipy.sparse

from scmlearn.estimators import PointsTable, RiskScore
from scmlearn.learners.wide.patterns import Patterns
from scmlearn.learners.wide.screening import screened, stratified_gains
from scmlearn.packing import pack
from scmlearn.search.halves import train_half
from tests.core.learners.wide import literal
from tests.core.learners.wide.test_packed_learners import packed_learner, problem_of
from tests.core.problems import winner


@pytest.mark.parametrize("classes", [2, 3])
def test_gains_are_those_of_the_literal_twin(classes):
    x, y = literal.tangled(classes, 150, 400)
    labels = 1 * y + (classes == 3) * x[:, 0] * y
    patterns = Patterns.of(problem_of(packed_learner("points"), pack(x), labels, test=20).sample())
    x, labels = x[:130], labels[:130]
    strata = [np.arange(130) % 3 == part for part in range(3)]
    members = [(labels == np.arange(classes)[:, None]) & rows for rows in strata]
    expected = [literal.stratified_gain(x[:, j], labels, strata) for j in patterns.columns]
    assert stratified_gains(patterns, members).tolist() == expected


def test_near_copies_of_one_cause_do_not_crowd_out_another():
    rng = np.random.default_rng(0)
    x = rng.random((400, 3000)) < 0.1
    x[:, 0] = rng.random(400) < 0.4
    x[:, 2:1000] = x[:, [0]] ^ (rng.random((400, 998)) < 0.02)
    problem = problem_of(packed_learner("points"), pack(x), x[:, 0] | x[:, 1])
    names = screened(problem.sample(), rounds=20, include=["x2999"]).raw.names
    assert {"x0", "x1", "x2999"} <= set(names)
    assert len(names) < 20


def test_settings_may_name_packed_columns():
    x, y = literal.tangled(0, 200, 300)
    trainer = packed_learner("points", include="x1", decreasing="x0", v=3)
    tally = winner(trainer, problem_of(trainer, pack(x[:, :2]), y)).classifier.tally
    assert tally.columns == {"x1"}
    with pytest.raises(ValueError, match='names "x1", which is not a feature'):
        problem_of(trainer, pack(x[:, :1]), y)


def test_constant_columns_give_a_constant_table():
    trainer = packed_learner("points")
    problem = problem_of(trainer, pack(np.ones((40, 3))), np.arange(40) % 3 == 0, halves=1)
    assert winner(trainer, problem).classifier.size == 0
    assert [row["size"] for row in train_half(trainer, problem, 0)] == [0]


def test_the_estimator_packs_a_sparse_matrix_of_three_classes():
    x = np.random.default_rng(0).random((300, 500)) < 0.3
    y = np.where(x[:, 150], "a", np.where(x[:, 20], "b", "c"))
    fitted = PointsTable().fit(scipy.sparse.csr_array(x), y)
    assert {each["column"] for each in fitted.equivalent_} == {"x20", "x150"}
    assert np.array_equal(fitted.predict(x), y)


def test_a_risk_score_ranks_by_packed_columns_and_names_their_equivalents():
    rng = np.random.default_rng(0)
    x = rng.random((600, 2000)) < 0.3
    x[:, 9] = x[:, 0]
    y = x[:, :3] @ [3, 3, 2] + rng.logistic(size=600) > 3.5
    fitted = RiskScore().fit(scipy.sparse.csr_array(x), y)
    named = {name for each in fitted.equivalent_ for name in (each["column"], *each["same"])}
    assert {"x0", "x1", "x2", "x9"} <= named
    assert fitted.auc_bound_ > 0.7
