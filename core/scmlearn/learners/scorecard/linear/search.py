"""Choose a linear card's terms by the logistic score test, fit them, and round their points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from scmlearn.basics.arrays import FloatArray, spans, sum_down
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Sample, Shape
from scmlearn.learners.conditions import Bins, Gap
from scmlearn.learners.conditions.subsample import Subsample
from scmlearn.learners.grid import Block
from scmlearn.learners.scorecard.linear.card import LinearCard
from scmlearn.learners.scorecard.linear.terms import Term, column_terms

MOST_COLUMNS, MOST_TERMS = 100, 500  # those best by themselves are searched
RIDGE, CONSTANT_RIDGE = 1.0, 0.01  # on weights per deviation
FLAG_DEVIATION = 0.4  # of its range, for a term with two values: a rare one must not loom large
CHARGE, PARTIAL_CHARGE = 0.3, 0.5  # the log loss that a term must save; more if it is partial
ENOUGH = 0.01  # nats of log loss: a Newton step that promises less is not taken
POINTS_PER_NAT = 10.0  # of the log odds


class _Fit(NamedTuple):
    chosen: tuple[int, ...]  # terms; the first is the constant
    weights: FloatArray  # [class, chosen term]
    rating: float
    chances: FloatArray  # [row]
    worth: FloatArray  # [chosen term]
    design: FloatArray  # [row, chosen term]


class _Standardised(NamedTuple):
    term: Term
    values: FloatArray  # [row], in deviations from the mean
    mean: float
    deviation: float
    weakness: float  # the lower, the more it tells of the labels by itself


@dataclass(frozen=True)
class _Offer:
    """Term 0 is the constant, and term i + 1 is terms[i]."""

    terms: list[Term]
    values: FloatArray  # [row, term], in deviations from the mean
    means: FloatArray
    deviations: FloatArray
    charges: FloatArray
    counts: FloatArray  # [row, class]

    @classmethod
    def of(cls, drawn: Subsample, columns: Sequence[int]) -> Self:
        rows, residuals = drawn.rows, drawn.labels - drawn.labels.mean()
        kept: list[_Standardised] = []
        for column in columns:
            kept += _standardised_terms(rows.only([rows.names[column]]), residuals)
            if len(kept) > 2 * MOST_TERMS:
                kept = _strongest(kept)
        kept = _strongest(kept)
        return cls(
            [each.term for each in kept],
            _side_by_side([np.ones(len(rows)), *(each.values for each in kept)]),
            np.array([0.0, *(each.mean for each in kept)]),
            np.array([1.0, *(each.deviation for each in kept)]),
            np.array([0.0, *(CHARGE + PARTIAL_CHARGE * each.term.is_partial for each in kept)]),
            np.eye(2)[drawn.labels],
        )

    def fitted(self, chosen: tuple[int, ...], start: FloatArray) -> _Fit:
        from scmlearn.kernels.points.logistic import fit

        weights, design = np.array(start, order="C"), self.values.take(chosen, axis=1)
        loss, chances, worth = fit(design, self.counts, _ridge(chosen), weights, ENOUGH)
        rating = loss + math.fsum(self.charges[list(chosen)])
        return _Fit(chosen, weights, rating, chances[1], worth, design)

    def gains(self, fit: _Fit) -> FloatArray:
        """The loss that each further term promises to save, less its charge."""
        from scmlearn.kernels.points.logistic import products, products_and_squares, whitener

        design, curvature = fit.design, fit.chances * (1 - fit.chances)
        inverse = whitener(design, curvature, _ridge(fit.chosen))
        weighted = np.column_stack([design * curvature[:, None], self.counts[:, 1] - fit.chances])
        sums, whole = products_and_squares(weighted, self.values, curvature)
        explained = sum_down(products(inverse.T.copy(), sums[:-1]) ** 2)
        gains = sums[-1] ** 2 / (np.maximum(whole - explained, 0) + RIDGE) / 2 - self.charges
        gains[list(fit.chosen)] = -np.inf
        return np.asarray(gains)


def linear_card(sample: Sample, most: int) -> LinearCard:
    drawn = Subsample.of(sample, _searched_rows(sample.shape))
    offer = _Offer.of(drawn, _shortlist(drawn, sample.preprocessing))
    return _rounded(_searched(offer, most), offer, float(drawn.shifts[1] - drawn.shifts[0]))


def linear_cost(shape: Shape, most: int) -> Block:
    rows, terms = _searched_rows(shape), 20 * min(shape.columns, MOST_COLUMNS)
    searched = min(terms, MOST_TERMS)
    seconds = terms * (5e-5 + 2e-8 * rows) + most * rows * (1e-6 + 1e-8 * searched)
    return Block(
        {},
        seconds + 1e-4 * shape.columns + 2e-7 * shape.m,
        8 * rows * (5 * searched + shape.columns),
    )


def _searched_rows(shape: Shape) -> int:
    """All of a few thousand rows, and a twentieth of any more, up to what memory allows."""
    return min(shape.m, 4500 + shape.m // 20, max(min(20_000, 2_000_000 // shape.columns), 2000))


def _shortlist(drawn: Subsample, preprocessing: Preprocessing) -> list[int]:
    """The columns whose quartiles or categories differ most in class, by a standardised χ²."""
    if len(drawn.rows.names) <= MOST_COLUMNS:
        return list(range(len(drawn.rows.names)))
    share, excess = drawn.labels.mean(), []
    for codes in Bins.of(drawn.rows, preprocessing, quantiles=4).codes:
        sizes, sums = np.bincount(codes), np.bincount(codes, drawn.labels - share)
        squares, freedom = math.fsum(sums**2 / np.maximum(sizes, 1)), np.count_nonzero(sizes) - 1
        excess.append((squares - freedom * share * (1 - share)) / math.sqrt(max(int(freedom), 1)))
    return sorted(np.argsort(-np.array(excess), kind="stable")[:MOST_COLUMNS].tolist())


def _searched(offer: _Offer, most: int) -> _Fit:
    """Add the most promising term, then drop the weakest, for as long as the rating falls."""
    fit = offer.fitted((0,), np.zeros((2, 1)))
    for _ in range(2 * most):
        gains = offer.gains(fit)
        if gains.max() <= 0:
            break
        start = np.column_stack([fit.weights, np.zeros(2)])
        grown = offer.fitted((*fit.chosen, int(gains.argmax())), start)
        surplus = (grown.worth - offer.charges[list(grown.chosen)])[1:]
        if surplus.min() < 0 or len(fit.chosen) > most:
            weakest = 1 + int(surplus.argmin())
            rest = grown.chosen[:weakest] + grown.chosen[weakest + 1 :]
            shrunk = offer.fitted(rest, np.delete(grown.weights, weakest, axis=1))
            grown = shrunk if shrunk.rating < grown.rating or len(fit.chosen) > most else grown
        if grown.rating > fit.rating - 2 * ENOUGH:
            break
        fit = grown
    return fit


def _rounded(fit: _Fit, offer: _Offer, shift: float) -> LinearCard:
    """Points have two digits, and the threshold is within a twentieth of a nat of even odds."""
    threshold, summands = -POINTS_PER_NAT * (fit.weights[1, 0] + shift), []
    for term, weight in zip(fit.chosen[1:], fit.weights[1, 1:], strict=True):
        points = float(f"{POINTS_PER_NAT * weight / offer.deviations[term]:.2g}")
        threshold += points * offer.means[term]
        summands.append(offer.terms[term - 1].summand.model_copy(update={"points": points}))
    if not summands:
        return LinearCard(terms=(), threshold=-1.0 if threshold < 0 else 0.0)
    columns = [summand.column for summand in summands]
    summands.sort(
        key=lambda each: (columns.index(each.column), each.lowest or 0, each.highest or 0)
    )
    gap = Gap(threshold - 0.5, math.nextafter(threshold + 0.5, math.inf))
    return LinearCard(terms=tuple(summands), threshold=gap.roundest())


def _side_by_side(columns: Sequence[FloatArray]) -> FloatArray:
    """`np.column_stack`, a few columns at a time, which the processor's cache can hold."""
    table = np.empty((len(columns[0]), len(columns)))
    for span in spans(len(columns), 16):
        table[:, span] = np.transpose(columns[span])
    return table


def _standardised_terms(column: RawRows, residuals: FloatArray) -> list[_Standardised]:
    """Those of a table of one column, but for any that are constant."""
    if not (terms := list(column_terms(column, 0))):
        return []
    values = np.array([term.summand.values(column) for term in terms])  # [term, row]
    low, high = values.min(axis=1, keepdims=True), values.max(axis=1, keepdims=True)
    is_flag = ((values == low) | (values == high)).all(axis=1)
    values = values.T.copy()
    means = sum_down(values) / len(values)
    values -= means
    spreads = np.sqrt(sum_down(values * values) / len(values))
    deviations = np.where(is_flag, FLAG_DEVIATION * (high - low)[:, 0], spreads)
    values /= np.where(deviations != 0, deviations, 1.0)
    weaknesses = -np.abs(sum_down(values * residuals[:, None]))
    found = zip(terms, values.T.copy(), means, deviations, weaknesses, strict=True)
    return [each for each in map(_Standardised._make, found) if each.deviation > 1e-100]


def _strongest(terms: list[_Standardised]) -> list[_Standardised]:
    return sorted(terms, key=lambda each: each.weakness)[:MOST_TERMS]


def _ridge(chosen: tuple[int, ...]) -> FloatArray:
    return np.array([CONSTANT_RIDGE, *[RIDGE] * (len(chosen) - 1)])
