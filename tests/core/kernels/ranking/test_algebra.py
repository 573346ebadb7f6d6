"""The kernels of the search for tables that rank, against literal twins."""

import math

import numpy as np
import pytest
from scipy.special import expit

from scmlearn.kernels.ranking.algebra import inverse_root
from scmlearn.learners.ranking.algebra import Layout, logistic, solve


def literal_inverse_root(matrix, ridge):
    size = len(matrix)
    lower, inverse = np.zeros((size, size)), np.zeros((size, size))
    for i in range(size):
        for j in range(i + 1):
            rest = matrix[i, j]
            for k in range(j):
                rest -= lower[j, k] * lower[i, k]
            if j < i:
                lower[i, j] = rest / math.sqrt(lower[j, j])
            else:
                lower[i, i] = max(rest, 0.0) + ridge[i]  # the pivot's square
        for j in range(i + 1):
            rest = float(i == j)
            for k in range(j, i):
                rest -= lower[i, k] * inverse[k, j]
            inverse[i, j] = rest / math.sqrt(lower[i, i])
    return inverse


def singular_matrix(seed):
    rng = np.random.default_rng(seed)
    design = rng.integers(0, 2, (8, 1 + 6 * seed)).astype(float)
    return design.T @ design, rng.uniform(0.01, 2, design.shape[1])


@pytest.mark.parametrize("seed", range(4))
def test_inverse_root_equals_its_twin(seed):
    matrix, ridge = singular_matrix(seed)
    assert np.array_equal(inverse_root(matrix, ridge), literal_inverse_root(matrix, ridge))


@pytest.mark.parametrize("seed", range(4))
def test_solve_agrees_with_lapack(seed):
    matrix, ridge = singular_matrix(seed)
    inverse, right = np.linalg.inv(matrix + np.diag(ridge)), np.arange(len(ridge)) - 2.0
    solved, diagonal = solve(matrix, ridge, right)
    assert solved == pytest.approx(inverse @ right)
    assert diagonal == pytest.approx(np.diag(inverse))


def test_pair_sums_equal_their_twin():
    rng, counts = np.random.default_rng(0), [3, 1, 5, 2]
    layout = Layout.of([rng.integers(0, count, 50) for count in counts], counts)
    weights, expected = rng.normal(size=50), np.zeros((11, 11))
    for bins, weight in zip(layout.bins, weights, strict=True):
        for a in bins:
            for b in bins:
                expected[a, b] += weight
    assert np.array_equal(layout.pair_sums(weights), expected)
    assert np.array_equal(layout.sums(weights), np.diag(expected))


def test_logistic_agrees_with_scipy():
    logits = np.linspace(-30, 30, 241)
    assert logistic(logits) == pytest.approx(expit(logits), rel=1e-5)
