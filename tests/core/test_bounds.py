import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scmlearn import bounds
from scmlearn.basics.counting import log_choose
from scmlearn.certificates.plain_bounds import plain_binomial, plain_stable

# Computed in high precision: n, k, total nats, and the binomial, exp and linear bounds.
KNOWN = [
    (1, 0, 3.0, 0.95021293163214, 0.95021293163214, 1),
    (10, 10, 3.0, 1, 1, 1),
    (10, 9, 3.0, 0.99490610004166, 0.99502129316321, 1),
    (100, 0, 3.0, 0.029554466451492, 0.029554466451492, 0.03),
    (100, 10, 2.995732273553991, 0.16371762327581, 0.31063086447393, 0.3719783959537),
    (198, 0, 15.6, 0.075764046295845, 0.075764046295845, 0.078787878787879),
    (341, 10, 25.0, 0.13584190064129, 0.18590922140252, 0.20568339757914),
    (395, 95, 43.0, 0.45908657745318, 0.57662284128001, 0.8594918690205),
    (395, 95, 60.0, 0.50345161394044, 0.59994711802988, 0.91615853568717),
    (1990, 100, 120.0, 0.16052609006446, 0.23783918335077, 0.27159770009102),
    (5000, 1, 700.0, 0.13179434684869, 0.13214600326387, 0.14173178499528),
    (5000, 700, 760.0, 0.3893127233935, 0.47621501269639, 0.64667400844257),
    (9800, 300, 991.0, 0.17277495717135, 0.21737880065952, 0.24510648122556),
    (9800, 300, 5000.0, 0.47458887927448, 0.48680863964153, 0.66710648122556),
    (100000, 20, 40.0, 0.00087280097217483, 0.0022770693955049, 0.0022796658603235),
    (100000, 2500, 2000.0, 0.069456084567952, 0.13096150993778, 0.14036786233604),
    (50, 3, 2000.0, 1, 1, 1),
    (1000000, 1000, 100.0, 0.0015061254162198, 0.0079788919094748, 0.0080108936065827),
]
# m, size, delta, and the stable bound.
KNOWN_STABLE = [
    (10, 0, 0.05, 0.34639116017068),
    (10, 9, 0.05, 0.9995),
    (10, 10, 0.05, 1),
    (200, 2, 0.05, 0.043418387636049),
    (343, 12, 0.05, 0.070682357011439),
    (400, 100, 0.05, 0.32049463791449),
    (400, 100, 5e-05, 0.36354957301067),
    (2000, 110, 5e-05, 0.083266124916202),
    (10000, 500, 0.05, 0.057451036449647),
    (10000, 500, 1e-12, 0.068755196282168),
]
THREE = (bounds.binomial, bounds.exp, bounds.linear)
nats = st.floats(1e-3, 1e4)


@st.composite
def counts(draw, most=10**6):
    n = draw(st.integers(1, 50) | st.integers(1, most))
    return n, draw(st.integers(0, n))


def test_the_three_bounds_meet_the_known_values():
    n, k, total_nats, *expected = np.transpose(KNOWN)
    for bound, values in zip(THREE, expected, strict=True):
        assert bound(n, k, total_nats) == pytest.approx(values, abs=1e-9, rel=0)


def test_stable_meets_the_known_values():
    *arguments, expected = np.transpose(KNOWN_STABLE)
    assert bounds.stable(*arguments) == pytest.approx(expected, abs=1e-9, rel=0)


def test_hoeffding_gives_the_papers_figures():
    assert bounds.hoeffding(200, [3, 9], [0, 15], 0.05) == pytest.approx(
        [0.272195, 0.442134], abs=1e-6
    )
    assert bounds.hoeffding(10, [10, 9], 0, 0.05).tolist() == [1, 1]


def test_holdout_is_where_the_exact_tail_equals_delta():
    r = Fraction(float(bounds.holdout(50, 4, 0.05)))
    assert sum(math.comb(50, i) * r**i * (1 - r) ** (50 - i) for i in range(5)) == pytest.approx(
        0.05
    )


@given(counts(), nats)
def test_binomial_is_below_exp_is_below_linear(n_and_k, total_nats):
    binomial, exp, linear = (bound(*n_and_k, total_nats) for bound in THREE)
    assert 0 < binomial <= exp + 1e-12 <= linear + 2e-12 <= 1 + 2e-12


@given(counts(), nats, st.integers(1, 20), st.floats(1e-3, 100))
def test_each_bound_rises_with_k_and_with_nats(n_and_k, total_nats, more_errors, more_nats):
    n, k = n_and_k
    for bound in THREE:
        base = bound(n, k, total_nats)
        for raised in (bound(n, k + more_errors, total_nats), bound(n, k, total_nats + more_nats)):
            assert raised > base or min(raised, base) > 1 - 1e-9


@given(counts(20_000), st.floats(0.1, 100))
def test_bisection_that_skips_tiny_terms_equals_one_that_adds_them_all(n_and_k, total_nats):
    (n, k), low, high = n_and_k, 0.0, 1.0
    i = np.arange(k + 1)
    ways = log_choose(n, i)
    for _ in range(50):
        r = (low + high) / 2
        logs = ways + i * math.log(r) + (n - i) * math.log1p(-r)
        plausible = logs.max() + np.log(np.exp(logs - logs.max()).sum()) >= -total_nats
        low, high = (r, high) if plausible else (low, r)
    assert plain_binomial(n, k, total_nats) == high


@given(counts(5000), nats)
def test_compiled_binomial_agrees_with_bisection(n_and_k, total_nats):
    expected = plain_binomial(*n_and_k, total_nats)
    assert bounds.binomial(*n_and_k, total_nats) == pytest.approx(expected, abs=1e-10)


@given(counts(5000), st.floats(0.01, 250))
def test_compiled_stable_agrees_with_bisection(m_and_size, log_odds):
    expected = plain_stable(*m_and_size, math.exp(-log_odds))
    assert bounds.stable(*m_and_size, math.exp(-log_odds)) == pytest.approx(expected, abs=1e-10)


def test_repeated_and_nearly_equal_arguments_each_get_their_own_answer():
    rng = np.random.default_rng(0)
    k, total_nats = rng.integers(0, 4, 300), 5 + 1e-6 * rng.integers(0, 4, 300)
    alone = [bounds.binomial(40, *pair) for pair in zip(k, total_nats, strict=True)]
    assert bounds.binomial(40, k, total_nats).tolist() == alone


def test_arguments_broadcast_and_numbers_give_numbers():
    assert bounds.binomial([[10], [20]], [0, 1, 2], 3).shape == (2, 3)
    assert isinstance(bounds.binomial(10, 1, 3), float)
    assert bounds.binomial(10, 1, math.inf) == 1


@pytest.mark.parametrize("arguments", [(-1, 0, 1), (10, 0.5, 1), (10, 1, -1), (10, 1, math.nan)])
def test_impossible_arguments_are_refused(arguments):
    for bound in THREE:
        with pytest.raises(ValueError, match="must be"):
            bound(*arguments)
