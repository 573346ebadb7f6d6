"""Ridge logistic regression by Newton steps, for two classes or more.

Verification repeats a search and expects the same result, perhaps on another machine. So these
loops use only +, −, ×, ÷ and √, which IEEE 754 fixes, in one order: no BLAS, and no exp or log
from the system's library. Of two classes the first keeps weights of 0. With more, each class
takes its own Newton direction, and one step length is then found for all.

The axes are design[row, term], counts[row, class] and weights[class, term].
"""

import math

import numpy as np

from scmlearn.basics.arrays import FloatArray
from scmlearn.kernels import compiled, helper

MOST_STEPS = 30
MOST_HALVINGS = 12


@helper
def _exp(x: float) -> float:
    """e^x for x ≤ 0, as (e^(x/256))^256. Below −40 it stays at e^−40."""
    y = max(x, -40.0) / 256
    power = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24 + y * (1 / 120 + y / 720)))))
    for _ in range(8):
        power *= power
    return power


@helper
def _log(x: float) -> float:
    """ln x for x ≥ 1, by the series 2 artanh((x − 1) / (x + 1))."""
    twos = 0
    while x > 2:
        x, twos = x / 2, twos + 1
    root = math.sqrt(x)
    z = (root - 1) / (root + 1)
    s = z * z
    series = 1 + s * (1 / 3 + s * (1 / 5 + s * (1 / 7 + s * (1 / 9 + s / 11))))
    return 4 * z * series + twos * 0.6931471805599453


@compiled
def products(left: FloatArray, right: FloatArray) -> FloatArray:
    """leftᵀ · right, with each sum taken from the first row to the last."""
    result = np.zeros((left.shape[1], right.shape[1]))
    _add_products(result, left, right)
    return result


@compiled
def products_and_squares(
    left: FloatArray, right: FloatArray, weights: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Also Σ weights[row] · right[row, term]², while those rows are still in the cache."""
    result, squares = np.zeros((left.shape[1], right.shape[1])), np.zeros(right.shape[1])
    for start in range(0, len(left), 4):
        _add_products(result, left[start : start + 4], right[start : start + 4])
        for row in range(start, min(start + 4, len(left))):
            weight, values = weights[row], right[row]
            for term in range(len(squares)):
                squares[term] += weight * (values[term] * values[term])
    return result, squares


@helper
def _add_products(result: FloatArray, left: FloatArray, right: FloatArray) -> None:
    """It takes four rows at once, so that each sum is loaded and stored less often."""
    in_fours = len(left) // 4 * 4
    for row in range(0, in_fours, 4):
        first, second, third, fourth = right[row], right[row + 1], right[row + 2], right[row + 3]
        for i in range(left.shape[1]):
            a, b, c, d = left[row, i], left[row + 1, i], left[row + 2, i], left[row + 3, i]
            if a != 0 or b != 0 or c != 0 or d != 0:
                _add_four_rows(result[i], (a, b, c, d), (first, second, third, fourth))
    for row in range(in_fours, len(left)):
        for i in range(left.shape[1]):
            for j in range(right.shape[1]):
                result[i, j] += left[row, i] * right[row, j]


@helper
def _add_four_rows(
    sums: FloatArray, factors: tuple[float, ...], rows: tuple[FloatArray, ...]
) -> None:
    (a, b, c, d), (first, second, third, fourth) = factors, rows
    for j in range(len(sums)):
        sums[j] = sums[j] + a * first[j] + b * second[j] + c * third[j] + d * fourth[j]


@compiled
def surprises(scores: FloatArray) -> FloatArray:
    """−ln of each class's probability, from scores[class, row]."""
    result = np.empty(scores.shape)
    for row in range(scores.shape[1]):
        log_total = _softmax(scores, row, result)
        for k in range(len(scores)):
            result[k, row] = log_total - scores[k, row]
    return result


@helper
def _softmax(scores: FloatArray, row: int, chances: FloatArray) -> float:
    """Fill chances[:, row], and return ln Σ e^score."""
    top, total = scores[0, row], 0.0
    for k in range(1, len(scores)):
        top = max(top, scores[k, row])
    for k in range(len(scores)):
        chances[k, row] = _exp(scores[k, row] - top)
        total += chances[k, row]
    for k in range(len(scores)):
        chances[k, row] /= total
    return float(top + _log(total))


@compiled
def whitener(design: FloatArray, curvature: FloatArray, ridge: FloatArray) -> FloatArray:
    """L⁻¹, where L · Lᵀ is the Hessian: designᵀ · diag(curvature) · design + diag(ridge)."""
    terms = design.shape[1]
    lower, inverse = np.zeros((terms, terms)), np.zeros((terms, terms))
    for row in range(len(design)):
        for i in range(terms):
            factor = curvature[row] * design[row, i]
            if factor != 0:
                for j in range(terms):
                    lower[i, j] += factor * design[row, j]
    for i in range(terms):
        for j in range(i + 1):
            rest = lower[i, j]
            for k in range(j):
                rest -= lower[i, k] * lower[j, k]
            lower[i, j] = math.sqrt(max(rest, 0.0) + ridge[i]) if i == j else rest / lower[j, j]
        for j in range(i + 1):
            rest = 1.0 if i == j else 0.0
            for k in range(j, i):
                rest -= lower[i, k] * inverse[k, j]
            inverse[i, j] = rest / lower[i, i]
    return inverse


@helper
def _combine(design: FloatArray, weights: FloatArray, first: int, scores: FloatArray) -> None:
    for k in range(first, len(weights)):
        for row in range(len(design)):
            total = 0.0
            for term in range(design.shape[1]):
                total += design[row, term] * weights[k, term]
            scores[k, row] = total


@helper
def _loss(
    scores: FloatArray,
    counts: FloatArray,
    weights: FloatArray,
    ridge: FloatArray,
    chances: FloatArray,
) -> float:
    loss = 0.0
    for row in range(len(counts)):
        log_total = _softmax(scores, row, chances)
        for k in range(len(scores)):
            loss += counts[row, k] * (log_total - scores[k, row])
    for k in range(len(weights)):
        for term in range(len(ridge)):
            loss += ridge[term] * weights[k, term] * weights[k, term] / 2
    return loss


@helper
def _curvature_along(
    moves: FloatArray, chances: FloatArray, sizes: FloatArray, step: FloatArray, ridge: FloatArray
) -> float:
    """The loss's second derivative along `step`, which changes the scores by `moves`."""
    total = 0.0
    for row in range(len(sizes)):
        mean = square = 0.0
        for k in range(len(moves)):
            mean += chances[k, row] * moves[k, row]
            square += chances[k, row] * moves[k, row] * moves[k, row]
        total += sizes[row] * (square - mean * mean)
    for k in range(len(step)):
        for term in range(len(ridge)):
            total += ridge[term] * step[k, term] * step[k, term]
    return total


@helper
def _centre(step: FloatArray) -> None:
    """A change common to all classes moves no probability, and only adds to the ridge."""
    for term in range(step.shape[1]):
        total = 0.0
        for k in range(len(step)):
            total += step[k, term]
        for k in range(len(step)):
            step[k, term] -= total / len(step)


@helper
def _advance(values: FloatArray, change: FloatArray, length: float) -> None:
    for i in range(values.shape[0]):
        for j in range(values.shape[1]):
            values[i, j] += length * change[i, j]


@compiled
def fit(
    design: FloatArray, counts: FloatArray, ridge: FloatArray, weights: FloatArray, enough: float
) -> tuple[float, FloatArray, FloatArray]:
    """Improve `weights` in place, until a step promises less than `enough`.

    Return the log loss with its ridge, chances[class, row], and for each term the loss that
    dropping it would add (half its Wald statistic).
    """
    (rows, terms), classes = design.shape, len(weights)
    first = 1 if classes == 2 else 0
    scores, moves = np.zeros((classes, rows)), np.zeros((classes, rows))
    chances, step = np.zeros((classes, rows)), np.zeros((classes, terms))
    sizes, curvature = np.zeros(rows), np.zeros(rows)
    slope, worth = np.zeros(terms), np.zeros(terms)
    for row in range(rows):
        for k in range(classes):
            sizes[row] += counts[row, k]
    _combine(design, weights, first, scores)
    loss = _loss(scores, counts, weights, ridge, chances)
    for _ in range(MOST_STEPS):
        descent = 0.0
        worth[:] = 0.0
        for k in range(first, classes):
            for term in range(terms):
                slope[term] = -ridge[term] * weights[k, term]
            for row in range(rows):
                curvature[row] = sizes[row] * chances[k, row] * (1 - chances[k, row])
                residual = counts[row, k] - sizes[row] * chances[k, row]
                for term in range(terms):
                    slope[term] += residual * design[row, term]
            inverse = whitener(design, curvature, ridge)
            descent += _newton(inverse, slope, weights[k], step[k], worth)
        if descent < 2 * enough:
            break
        if not first:
            _centre(step)
        _combine(design, step, first, moves)
        before, taken = loss, 0.0
        length = descent / _curvature_along(moves, chances, sizes, step, ridge)
        for _ in range(MOST_HALVINGS):
            _advance(weights, step, length - taken)
            _advance(scores, moves, length - taken)
            loss = _loss(scores, counts, weights, ridge, chances)
            if loss < before:
                break
            taken, length = length, length / 2
        if not first and before - loss < enough:
            break
    return loss, chances, worth


@helper
def _newton(
    inverse: FloatArray, slope: FloatArray, weights: FloatArray, step: FloatArray, worth: FloatArray
) -> float:
    """Set one class's step to H⁻¹ · slope, add to each term's worth, and return slope · step."""
    descent = 0.0
    for i in range(len(step)):
        step[i] = variance = whitened = 0.0
        for j in range(i + 1):
            whitened += inverse[i, j] * slope[j]
        for j in range(i + 1):
            step[j] += inverse[i, j] * whitened
        for j in range(i, len(step)):
            variance += inverse[j, i] * inverse[j, i]
        worth[i] += weights[i] * weights[i] / variance / 2
        descent += whitened * whitened
    return descent
