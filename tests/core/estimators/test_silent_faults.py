"""Inputs on which an estimator could mislead without a word."""

import warnings

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from scmlearn import PointsTable, RiskScore, SmallTree

RNG = np.random.default_rng(0)
X = pd.DataFrame({"debt": RNG.uniform(0, 100, 200).round()})
BITS = RNG.random((200, 30)) < 0.4


@pytest.mark.parametrize("estimator", [PointsTable, SmallTree])
@pytest.mark.parametrize("cuts", [[50], [30, 60]])
def test_a_class_that_the_winning_half_lacks_has_a_finite_and_lowest_score(estimator, cuts):
    lacking = 0
    for lone_row in range(6):
        y = np.searchsorted(cuts, X.debt) + 1
        y[lone_row] = 0
        fitted = estimator(v=3, halves=1).fit(X, y)
        scores = fitted.decision_function(X)
        assert np.isfinite(scores).all()
        assert (scores.argmax(axis=1) == fitted.predict(X)).all()
        if 0 not in fitted._fitted.codes:
            lacking += 1
            assert (scores[:, 0] < scores[:, 1:].min(axis=1)).all()
    assert lacking


@pytest.mark.parametrize("direction", ["increasing", "decreasing"])
def test_directions_say_which_class_they_count_towards_unless_that_is_plain(direction):
    table, bad = PointsTable(v=2, halves=1, **{direction: ["debt"]}), X.debt > 50
    with pytest.warns(UserWarning, match="count towards 'good'"):
        table.fit(X, np.where(bad, "bad", "good"))
    with warnings.catch_warnings(action="error"):
        table.fit(X, bad)
        PointsTable(v=2, halves=1).fit(X, np.where(bad, "bad", "good"))


@pytest.mark.parametrize("goal", [{}, {"min_sensitivity": 0.6}])
@pytest.mark.parametrize("matrix", [scipy.sparse.csr_array, np.asarray])
def test_default_names_get_no_certificate_under_columns_from_rows(matrix, goal):
    tree, y = SmallTree(v=2, columns_from_rows=True, **goal), BITS[:, 3]
    with pytest.warns(UserWarning, match="X has only x0, x1"):
        tree.fit(matrix(BITS), y)
    assert (tree.certificate_, tree.winner_["certificate"]) == (None, None)
    assert "Not certified" in str(tree)
    assert "confidence" not in str(tree)
    with pytest.raises(ValueError, match="not certified"):
        tree.class_certificates()
    assert "95% confidence" in str(tree.fit(pd.DataFrame(BITS).add_prefix("ACGT"), y))


def test_a_risk_score_refuses_default_names_under_columns_from_rows():
    with pytest.raises(ValueError, match="X has only x0, x1"):
        RiskScore(v=2, columns_from_rows=True).fit(BITS, BITS[:, 3])


def test_a_risk_score_says_which_label_it_scores_unless_that_is_plain():
    died = BITS[:, 3] == 1
    with pytest.warns(UserWarning, match="the risk of 'Survived', only because it sorts after"):
        RiskScore(v=2).fit(BITS, np.where(died, "Died", "Survived"))
    with warnings.catch_warnings(action="error"):
        RiskScore(v=2).fit(BITS, died)
