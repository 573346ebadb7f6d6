"""The compiled rating of scorecards, against a slow and literal one."""

import itertools
import math

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import rel_entr

from scmlearn.kernels.scorecard.moves import Charges, Rows, _risk, rate_moves
from scmlearn.learners.scorecard.thresholds import REACH, ladder

OFFSETS, MASSES = (part.tolist() for part in ladder())


def added(values):
    """From left to right, which the built-in sum no longer promises."""
    return list(itertools.accumulate(values, initial=0.0))[-1]


def totals(parent, coordinate, change, z):
    return [
        added(w * v for w, v in zip(parent, row, strict=True)) + change * row[coordinate]
        for row in z.T.tolist()
    ]


def lost(scores, stakes, threshold):
    rows = zip(scores, stakes, strict=True)
    return added(abs(stake) for score, stake in rows if (score > threshold) != (stake > 0))


def literal_rating(scores, stakes, reference, signs, nats):
    spread = math.sqrt(added(t * t for t in reference) / len(reference))
    classes = [[t for t, s in zip(reference, signs, strict=True) if s == c] for c in (1, -1)]
    centre = added(added(each) / len(each) for each in classes) / 2 if all(classes) else 0.0
    rungs = [centre + spread * offset for offset in OFFSETS]
    errors = [lost(reference, signs, rung) for rung in rungs]
    informed = [mass * math.exp(min(errors) - e) for mass, e in zip(MASSES, errors, strict=True)]
    stake, share = added(map(abs, stakes)), 0.9 / added(informed)
    rows = stake * stake / added(s * s for s in stakes)
    ratings = []
    for rung, mass, leaning in zip(rungs, MASSES, informed, strict=True):
        charged = 0.7 * nats + 3.0 - 0.7 * math.log(0.1 * mass + share * leaning)
        rate, per_row = lost(scores, stakes, rung) / stake, charged / rows
        a, b = 1 + 8 / 9 * per_row, 2 / 3 * per_row * (1 - 2 * rate)
        ratings.append(rate + (b + math.sqrt(b * b + 2 * a * per_row * rate * (1 - rate))) / a)
    return min(ratings)


@pytest.mark.parametrize("positive_stake", [1.0, 4.0])
@pytest.mark.parametrize("reference_signs", [(-1.0, 1.0), (1.0,), (0.0,)])
def test_ratings_equal_the_literal_ones_exactly(positive_stake, reference_signs):
    rng = np.random.default_rng(len(reference_signs))
    z = rng.standard_t(2, size=(3, 50))
    stakes = np.where(z[0] - z[1] + rng.normal(size=50) > 0, positive_stake, -1.0)
    training = Rows(z, stakes)
    reference = Rows(rng.normal(size=(3, 12)), rng.choice(reference_signs, 12))
    parents = np.array([[0, 0, 0], [2, -1, 0], [1, -3, 1]], np.int8)
    moves = np.array(list(itertools.product(range(3), range(3), (-1, 1))))
    nats = rng.uniform(1, 12, len(moves))
    expected = []
    for (parent, *move), cost in zip(moves.tolist(), nats.tolist(), strict=True):
        scores, seen = (totals(parents[parent].tolist(), *move, r.z) for r in (training, reference))
        expected.append(literal_rating(scores, stakes, seen, reference.stakes, cost))
    charges = Charges(np.array(MASSES), REACH, 0.1, 0.7, 3.0)
    assert rate_moves(parents, moves, nats, training, reference, charges).tolist() == expected


@pytest.mark.parametrize("rate", [0.02, 0.1, 0.3, 0.5])
@pytest.mark.parametrize("nats_per_row", [0.001, 0.02, 0.1])
def test_risk_is_near_the_inverse_of_the_relative_entropy(rate, nats_per_row):
    def excess(r):
        return rel_entr(rate, r) + rel_entr(1 - rate, 1 - r) - nats_per_row

    assert _risk(rate, nats_per_row) == pytest.approx(brentq(excess, rate, 0.99), rel=0.15)
