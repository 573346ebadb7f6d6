"""Upper bounds on a classifier's error on new data. Every argument may be an array; they broadcast.

m is the number of training rows, d the size of the compression set, n = m − d, and k the errors on
those n rows. `total_nats` is the cost of naming the classifier, plus ln(1/δ).
"""

import numpy as np
from numpy.typing import ArrayLike

from scmlearn.basics.arrays import Array, FloatArray, IntArray
from scmlearn.basics.counting import log_choose
from scmlearn.basics.special import xlogy

__all__ = ["binomial", "exp", "hoeffding", "holdout", "linear", "stable"]


def binomial(n: ArrayLike, k: ArrayLike, total_nats: ArrayLike) -> FloatArray:
    """The largest r with P(Binomial(n, r) ≤ k) ≥ e^−total_nats (Laviolette et al., Theorem 1).

    Parameters
    ----------
    n : int or array of int
        The rows on which errors were counted.
    k : int or array of int
        The errors on those rows.
    total_nats : float or array of float
        The cost of naming the classifier, plus ln(1/δ).

    Returns
    -------
    float or array of float
        An upper bound on the error rate, in the shape of the broadcast arguments.
    """
    from scmlearn.kernels import tails

    arguments = np.broadcast_arrays(_counts(n, "n"), _counts(k, "k"), _nats(total_nats))
    return _shaped(tails.binomial(*(a.flatten() for a in arguments)), arguments[0])


def exp(n: ArrayLike, k: ArrayLike, total_nats: ArrayLike) -> FloatArray:
    """1 − exp(−(ln C(n, k) + total_nats) / (n − k)) (Laviolette et al., Eq. 6).

    Parameters
    ----------
    n : int or array of int
        The rows on which errors were counted.
    k : int or array of int
        The errors on those rows.
    total_nats : float or array of float
        The cost of naming the classifier, plus ln(1/δ).

    Returns
    -------
    float or array of float
        An upper bound on the error rate, in the shape of the broadcast arguments.
    """
    return -np.expm1(-_nats_per_correct_row(n, k, total_nats))


def linear(n: ArrayLike, k: ArrayLike, total_nats: ArrayLike) -> FloatArray:
    """(ln C(n, k) + total_nats) / (n − k), at most 1 (Laviolette et al., Eq. 7).

    Parameters
    ----------
    n : int or array of int
        The rows on which errors were counted.
    k : int or array of int
        The errors on those rows.
    total_nats : float or array of float
        The cost of naming the classifier, plus ln(1/δ).

    Returns
    -------
    float or array of float
        An upper bound on the error rate, in the shape of the broadcast arguments.
    """
    return np.minimum(1.0, _nats_per_correct_row(n, k, total_nats))


def holdout(n: ArrayLike, k: ArrayLike, delta: ArrayLike) -> FloatArray:
    """For one classifier that makes k errors on n fresh rows (Laviolette et al., Eq. 1).

    Parameters
    ----------
    n : int or array of int
        The rows on which errors were counted.
    k : int or array of int
        The errors on those rows.
    delta : float or array of float
        The chance that the bound may fail: above 0, and at most 1.

    Returns
    -------
    float or array of float
        An upper bound on the error rate, in the shape of the broadcast arguments.
    """
    return binomial(n, k, -np.log(_delta(delta)))


def hoeffding(m: ArrayLike, d: ArrayLike, train_errors: ArrayLike, delta: ArrayLike) -> FloatArray:
    """For a compression scheme that keeps d rows (Lawrence and Herbrich, Eq. 2), at most 1.

    Parameters
    ----------
    m : int or array of int
        The training rows.
    d : int or array of int
        The rows that the scheme keeps.
    train_errors : int or array of int
        The errors on the training rows.
    delta : float or array of float
        The chance that the bound may fail: above 0, and at most 1.

    Returns
    -------
    float or array of float
        An upper bound on the error rate, in the shape of the broadcast arguments.
    """
    m, d, errors = _counts(m, "m"), _counts(d, "d"), _counts(train_errors, "train_errors")
    n = np.maximum(m - d, 1)
    nats = xlogy(d, np.e * m / np.maximum(d, 1)) + xlogy(2, m) - np.log(_delta(delta))
    bound = errors / n + np.sqrt(np.maximum(nats, 0) / (2 * n))
    return np.minimum(1.0, np.where(d < m, bound, 1.0))


def stable(m: ArrayLike, size: ArrayLike, delta: ArrayLike) -> FloatArray:
    """For a stable compression to `size` = d + k rows (Campi and Garatti, JMLR 2023, Theorem 4).

    Parameters
    ----------
    m : int or array of int
        The training rows.
    size : int or array of int
        The rows that the scheme keeps, plus the errors on the others.
    delta : float or array of float
        The chance that the bound may fail: above 0, and at most 1.

    Returns
    -------
    float or array of float
        An upper bound on the error rate, in the shape of the broadcast arguments.
    """
    from scmlearn.kernels import tails

    arguments = np.broadcast_arrays(_counts(m, "m"), _counts(size, "size"), _delta(delta))
    return _shaped(tails.stable(*(a.flatten() for a in arguments)), arguments[0])


def _nats_per_correct_row(n: ArrayLike, k: ArrayLike, total_nats: ArrayLike) -> FloatArray:
    n, k = _counts(n, "n"), _counts(k, "k")
    nats = log_choose(n, np.minimum(k, n)) + _nats(total_nats)
    return np.where(k < n, nats / np.maximum(n - k, 1), np.inf)


def _counts(values: ArrayLike, name: str) -> IntArray:
    array = np.asarray(values)
    if np.any(array < 0) or (array.dtype.kind == "f" and np.any(array != np.floor(array))):
        raise ValueError(f"{name} must be a whole number, 0 or more")
    return array.astype(np.int64, copy=False)


def _nats(values: ArrayLike) -> FloatArray:
    array = np.asarray(values, np.float64)
    if not np.all(array >= 0):
        raise ValueError("total_nats must be 0 or more")
    return array


def _delta(values: ArrayLike) -> FloatArray:
    array = np.asarray(values, np.float64)
    if not np.all((array > 0) & (array <= 1)):
        raise ValueError("delta must be above 0 and at most 1")
    return array


def _shaped(flat: FloatArray, like: Array) -> FloatArray:
    # Indexing by () turns an array with no axes into a number, as NumPy's own functions do.
    return flat.reshape(like.shape)[()]
