import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax

from scmlearn.kernels.points import logistic


def rows(classes):
    rng = np.random.default_rng(classes)
    design = np.column_stack([np.ones(25), rng.integers(0, 2, (25, 2)), rng.normal(size=25)])
    return design, rng.integers(0, 4, (25, classes)) * (1 + design[:, [1]] * np.arange(classes))


RIDGE = np.array([0.01, 0.3, 0.3, 1.0])


@pytest.mark.parametrize("classes", [2, 3, 5])
def test_fit_finds_the_least_penalised_loss(classes):
    (design, counts), fixed = rows(classes), np.zeros(4 * (classes == 2))

    def loss(free):
        weights = np.append(fixed, free).reshape(classes, 4)
        logs = log_softmax(design @ weights.T, axis=1)
        return (RIDGE * weights**2).sum() / 2 - (counts * logs).sum()

    weights = np.zeros((classes, 4))
    found, chances, _ = logistic.fit(design, counts, RIDGE, weights, 1e-7)
    assert found == pytest.approx(loss(weights.ravel()[len(fixed) :]), abs=1e-4)
    assert found == pytest.approx(minimize(loss, np.zeros(weights.size - len(fixed))).fun, abs=0.01)
    assert np.allclose(chances.T, np.exp(log_softmax(design @ weights.T, axis=1)))


@pytest.mark.parametrize("classes", [2, 3])
def test_compiled_fit_has_the_very_bits_of_plain_python(classes, monkeypatch):
    (design, counts), weights = rows(classes), np.zeros((2, classes, 4))
    compiled = logistic.fit(design, counts, RIDGE, weights[0], 0.01)
    monkeypatch.setattr(logistic, "whitener", logistic.whitener.py_func)
    plain = logistic.fit.py_func(design, counts, RIDGE, weights[1], 0.01)
    assert all(map(np.array_equal, [*compiled, weights[0]], [*plain, weights[1]]))


def test_worth_is_half_the_wald_statistic():
    (design, counts), weights = rows(2), np.zeros((2, 4))
    _, chances, worth = logistic.fit(design, counts, RIDGE, weights, 1e-7)
    hessian = design.T * counts.sum(axis=1) * chances.prod(axis=0) @ design + np.diag(RIDGE)
    assert np.allclose(worth, weights[1] ** 2 / np.diag(np.linalg.inv(hessian)) / 2)


def test_products_add_from_the_first_row_to_the_last():
    design, counts = rows(3)
    expected = sum(np.outer(left, right) for left, right in zip(design, counts, strict=True))
    assert np.array_equal(logistic.products(design, counts), expected)
    left, right = np.random.default_rng(0).normal(size=(2, 43, 20))
    left[left > 1] = 0
    assert np.array_equal(logistic.products(left, right), sum(map(np.outer, left, right)))
    weights = left[:, 0].copy()
    squares = sum(weight * row**2 for weight, row in zip(weights, right, strict=True))
    both = logistic.products_and_squares(left, right, weights)
    assert all(map(np.array_equal, both, [logistic.products(left, right), squares]))


def test_surprises_are_minus_the_log_probabilities():
    scores = np.random.default_rng(0).normal(size=(7, 60)) * np.logspace(-3, 3, 60)
    assert np.allclose(logistic.surprises(scores), -log_softmax(scores, axis=0), rtol=0, atol=1e-7)
    assert np.array_equal(logistic.surprises(scores), logistic.surprises.py_func(scores))
