import itertools
import math

import numpy as np
import pytest
from scipy.optimize import brentq
from sklearn.metrics import roc_auc_score

from scmlearn.certificates.betting import least_auc, observed_auc
from scmlearn.data.draws import Draw, shuffled


def literal_bound(positives, negatives, level, seed):
    """Straight from the definition, for fewer positives than negatives."""
    b, deals = len(positives), []
    for deal in range(32):
        dealt = negatives[shuffled(len(negatives), seed, Draw.DEALS, deal)]
        right = [[(p > n) + (p == n) / 2 for n in dealt[i::b]] for i, p in enumerate(positives)]
        deals.append([sum(block) / len(block) for block in right])
    bets = [min(0.95, 0.8 * math.sqrt(-2 * math.log(level) / (b * s))) for s in (0.03, 0.06, 0.12)]

    def wealth(a):
        return np.mean([math.prod(1 - t + t * z / a for z in zs) for zs in deals for t in bets])

    return brentq(lambda a: wealth(a) - 1 / level, 1e-3, 1)


@pytest.mark.parametrize("seed", range(3))
def test_the_bound_is_its_definition_with_ties_and_either_class_rarer(seed):
    rng = np.random.default_rng(seed)
    positives, negatives = rng.integers(3, 9, 25) * 1.0, rng.integers(0, 7, 110) * 1.0
    bound = least_auc(positives, negatives, math.log(50), seed)
    assert bound == pytest.approx(literal_bound(positives, negatives, 0.02, seed), abs=1e-9)
    assert least_auc(-negatives, -positives, math.log(50), seed) == bound
    labels, scores = [1] * 25 + [0] * 110, [*positives, *negatives]
    assert observed_auc(positives, negatives) == pytest.approx(roc_auc_score(labels, scores))


def test_the_exact_chance_of_passing_the_true_auc_is_within_the_level():
    """Scores of 0 or 1, so that every sample of 4 positives and 5 negatives can be listed."""
    high, level = (0.7, 0.3), 0.3
    auc = high[0] * (1 - high[1]) + (high[0] * high[1] + (1 - high[0]) * (1 - high[1])) / 2
    chance = 0.0
    for scores in itertools.product([0.0, 1.0], repeat=9):
        if least_auc(np.array(scores[:4]), np.array(scores[4:]), -math.log(level), 0) > auc:
            chances = [high[i >= 4] if s else 1 - high[i >= 4] for i, s in enumerate(scores)]
            chance += math.prod(chances)
    assert 0 < chance <= level


def test_one_class_proves_nothing():
    assert least_auc(np.array([]), np.array([1.0]), 3.0, 0) == 0
