"""The parts of the ordinary statistics that an evaluation's figures do not show."""

import numpy as np
import pytest
from scipy.stats import binom, chi2, chi2_contingency
from sklearn.metrics import roc_curve as their_roc_curve

from scmlearn.claims.findings import Limit, findings_of, verdict_of
from scmlearn.measures.calibration import calibration_slope, decision_curve
from scmlearn.measures.counts import ByScore
from scmlearn.measures.roc import auc, roc_curve
from scmlearn.measures.stability import chance_of_shift, stability_index

RISKS = np.random.default_rng(0).random(300).round(1)
LABELS = (np.random.default_rng(1).random(300) < RISKS).astype(int)


def test_the_roc_curve_is_scikit_learns():
    theirs = their_roc_curve(LABELS, RISKS, drop_intermediate=False)[:2]
    assert np.allclose(roc_curve(ByScore.of(RISKS, LABELS)), theirs)


def test_net_benefit_weighs_false_alarms_by_the_odds():
    thresholds = np.array([0.05, 0.3, 0.75])
    expected = [np.mean((t <= RISKS) * np.where(LABELS, 1, -t / (1 - t))) for t in thresholds]
    assert decision_curve(ByScore.of(RISKS, LABELS), thresholds) == pytest.approx(expected)


def test_separated_classes_have_no_slope_and_an_auc_that_is_not_certain():
    counts = ByScore.of(np.repeat([0.1, 0.9], 50), np.repeat([0, 1], 50))
    assert calibration_slope(counts) is None
    assert auc(counts).low == pytest.approx(0.025 ** (1 / 50))


def test_the_test_of_a_shift_is_the_g_test_with_williams_correction():
    trained, new = np.array([50, 30, 20, 0]), np.array([5, 10, 15, 0])
    plain = chi2_contingency([trained[:3], new[:3]], lambda_="log-likelihood").statistic
    q = 1 + (130 / 100 + 130 / 30 - 1) * (130 / 55 + 130 / 40 + 130 / 35 - 1) / (6 * 130 * 2)
    assert chance_of_shift(trained, new) == pytest.approx(chi2.sf(plain / q, 2))
    assert chance_of_shift(np.array([9, 0]), np.array([4, 0])) == 1


def test_a_band_that_empties_gives_a_large_index_and_no_infinity():
    assert 2 < stability_index(np.array([500, 500]), np.array([1000, 0])) < 10


@pytest.mark.parametrize("n", [3, 40, 400])
@pytest.mark.parametrize("side", ["at least", "at most"])
def test_a_rate_just_on_its_promise_is_seldom_called_kept_or_broken(n, side):
    verdicts = np.array(
        [findings_of([Limit(n, k, 0.3, side=side)] * 5, 0.05)[0].verdict for k in range(n + 1)]
    )
    chances = binom.pmf(range(n + 1), n, 0.3)
    assert chances[verdicts == "broken"].sum() <= 0.05 / 5
    assert chances[verdicts == "kept"].sum() <= 0.025
    if n > 3:
        assert [*verdicts[[0, -1]]] == ["kept", "broken"][:: 1 if side == "at most" else -1]


def test_a_claim_is_kept_only_if_all_its_bounds_are():
    assert verdict_of(["kept", "kept"]) == "kept"
    assert verdict_of(["kept", "undecided"]) == verdict_of([]) == "undecided"
    assert verdict_of(["kept", "broken", "undecided"]) == "broken"
