"""The prior on weights: how many, on which coordinates, with which signs, and how large.

Each of the four is a distribution given those before it, so their product sums to at most 1.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.special import log_ndtr
from scmlearn.learners.scorecard.offer import Offer

CONSTANT_SHARE = 0.1  # of the prior, for the two scorecards with no terms
SIZE_DECAY = 0.75  # each further term multiplies the mass by this
MOST_EXCESS = 60  # the most by which the weights' sizes may sum to more than their number
EXCESS_POWER = 2.5
TRUST = 0.9  # the share of a reference correlation that is expected to be real
EVIDENCE_ROWS = 40  # more reference rows than this would leave all the mass to one column
UNINFORMED_SHARE = 0.1  # of the coordinates' mass, spread with no regard to the reference labels
FLAT_DISCOUNT = 0.1  # for a coordinate that is constant in the reference rows


@dataclass(frozen=True)
class WeightPrior:
    """The nats of some weights are one entry of `shape_nats` plus one of `sign_nats` for each."""

    shape_nats: FloatArray  # [terms, excess]
    sign_nats: FloatArray  # [coordinate, whether the weight is positive]

    @classmethod
    def on(cls, offer: Offer, most_terms: int) -> Self:
        mass = _signed_mass(offer)
        most_terms = min(most_terms, len(mass))
        size_nats = _size_nats(most_terms) + _log_subset_mass(mass.sum(axis=1), most_terms)
        shape_nats = size_nats[:, None] + [_magnitude_nats(s) for s in range(most_terms + 1)]
        return cls(shape_nats, -np.log(mass))

    def nats(self, coordinates: IntArray, weights: IntArray) -> FloatArray:
        """For each of weights[card, position] on these coordinates. Infinite if it has no mass."""
        used, sign_nats = weights != 0, self.sign_nats[coordinates]
        terms = used.sum(axis=1)
        excess = np.abs(weights).sum(axis=1) - terms
        allowed = (terms < len(self.shape_nats)) & (excess <= MOST_EXCESS)
        allowed &= np.gcd.reduce(weights, axis=1) <= 1
        named = np.where(weights > 0, sign_nats[:, 1], sign_nats[:, 0]) * used
        nats = self.shape_nats[terms * allowed, excess * allowed] + named.sum(axis=1)
        return np.where(allowed, nats, np.inf)


def _size_nats(most_terms: int) -> FloatArray:
    mass = SIZE_DECAY ** np.arange(most_terms)
    return -np.log([CONSTANT_SHARE, *((1 - CONSTANT_SHARE) * mass / mass.sum())])


def _signed_mass(offer: Offer) -> FloatArray:
    """mass[coordinate, sign]. Columns start alike, and their categories share a column's part."""
    from scipy.special import softmax

    if not offer.places:
        return np.empty((0, 2))
    columns = np.array([place.column for place in offer.places])
    start = np.where(offer.varies, 1.0, FLAT_DISCOUNT) / np.bincount(columns)[columns]
    start = np.outer(start / start.sum(), [0.5, 0.5])
    evidence = TRUST * math.sqrt(min(len(offer.signs), EVIDENCE_ROWS)) * offer.correlations()
    evidence = np.outer(evidence, [-1.0, 1.0])
    # The Bayes factor for "a normal effect of this sign" against "no effect".
    informed = softmax(np.log(start) + evidence**2 / 2 + log_ndtr(evidence))
    return np.asarray(UNINFORMED_SHARE * start + (1 - UNINFORMED_SHARE) * informed)


def _log_subset_mass(mass: FloatArray, most_terms: int) -> FloatArray:
    """For each s, the log of the sum over all sets of s coordinates of their masses' product."""
    logs, among_first = [0.0], np.ones(len(mass) + 1)
    for _ in range(most_terms):
        among_first = np.append(0.0, np.cumsum(mass * among_first[:-1]))
        logs.append(logs[-1] + math.log(among_first[-1]))
        among_first /= among_first[-1]  # so that it cannot underflow
    return np.array(logs)


@cache
def _magnitude_nats(terms: int) -> FloatArray:
    """By excess: name the excess, and then one of the lists of sizes that have it."""
    excess = np.arange(MOST_EXCESS + 1)
    if terms <= 1:
        return np.where(excess == 0, 0.0, np.inf)
    mass = (excess + 1.0) ** -EXCESS_POWER
    lists = [math.log(_coprime_lists(terms, terms + extra)) for extra in excess.tolist()]
    return np.asarray(lists - np.log(mass / mass.sum()))


@cache
def _coprime_lists(terms: int, total: int) -> int:
    """How many lists of this many positive whole numbers have this sum and no common factor."""
    factors = [factor for factor in range(2, total + 1) if total % factor == 0]
    multiples = sum(_coprime_lists(terms, total // factor) for factor in factors)
    return math.comb(total - 1, terms - 1) - multiples
