"""Rate many scorecards, each one weight away from a parent, by the certificate that it would get.

The thresholds are a ladder of rungs at u / (1 − |u|), for evenly spaced u. So a row's place on the
ladder takes one division and no search, and one pass over the rows counts the errors at every rung.
A card costs O(rows + reference rows + rungs).

The ratings only steer the search. They leave out the rounding of thresholds, and no certificate
rests on them.
"""

import math
from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.kernels import compiled, helper


class Rows(NamedTuple):
    z: FloatArray  # [coordinate, row], standardised
    stakes: FloatArray  # [row]: the cost of an error on it, negated if the row is negative


class Charges(NamedTuple):
    """The prior on thresholds, the share of a card's nats that is counted, and ln(1/δ)."""

    rung_mass: FloatArray
    reach: float
    uninformed_share: float
    thrift: float
    confidence_nats: float


@compiled
def rate_moves(
    parents: IntArray,
    moves: IntArray,
    nats: FloatArray,
    training: Rows,
    reference: Rows,
    charges: Charges,
) -> FloatArray:
    """moves[card] is (parent, coordinate, change in its weight). nats[card] are its weights'."""
    totals, reference_totals = _totals(parents, training.z), _totals(parents, reference.z)
    moved, reference_moved = np.empty(len(training.stakes)), np.empty(len(reference.stakes))
    places = np.empty(max(len(moved), len(reference_moved)), np.uint8)
    errors, mass = np.empty(len(charges.rung_mass) + 1), np.empty(len(charges.rung_mass))
    decay = np.empty(min(len(reference_moved), 50) + 1)
    for extra in range(len(decay)):
        decay[extra] = math.exp(-extra)
    sums = _stake_sums(training.stakes)
    ratings = np.empty(len(moves))
    for card in range(len(moves)):
        parent, coordinate, change = moves[card, 0], moves[card, 1], moves[card, 2]
        _add(reference_totals[parent], change, reference.z[coordinate], reference_moved)
        centre, spread = _footing(reference_moved, reference.stakes)
        _count(reference_moved, reference.stakes, centre, charges.reach * spread, places, errors)
        _rung_masses(errors, decay, charges, mass)
        _add(totals[parent], change, training.z[coordinate], moved)
        _count(moved, training.stakes, centre, charges.reach * spread, places, errors)
        ratings[card] = _best_rung(errors, mass, nats[card], sums, charges)
    return ratings


@compiled
def _totals(weights: IntArray, z: FloatArray) -> FloatArray:
    totals = np.zeros((len(weights), z.shape[1]))
    for card in range(len(weights)):
        for coordinate in range(len(z)):
            if weights[card, coordinate]:
                _add(totals[card], weights[card, coordinate], z[coordinate], totals[card])
    return totals


@helper
def _add(totals: FloatArray, weight: int, values: FloatArray, out: FloatArray) -> None:
    for row in range(len(out)):
        out[row] = totals[row] + weight * values[row]


@helper
def _stake_sums(stakes: FloatArray) -> tuple[float, float, float]:
    """All the stakes, the negatives' stakes, and how many rows of equal stake they are worth."""
    total = negative = squares = 0.0
    for stake in stakes:
        total += abs(stake)
        negative += max(-stake, 0.0)
        squares += stake * stake
    return total, negative, total * total / squares


@helper
def _footing(totals: FloatArray, signs: FloatArray) -> tuple[float, float]:
    """The ladder's centre and unit. Standardised reference totals have a mean of 0."""
    squares = positives = negatives = positive_sum = negative_sum = 0.0
    for row in range(len(totals)):
        squares += totals[row] * totals[row]
        positives += signs[row] > 0
        negatives += signs[row] < 0
        positive_sum += totals[row] * (signs[row] > 0)
        negative_sum += totals[row] * (signs[row] < 0)
    spread = math.sqrt(squares / max(len(totals), 1))
    if spread < 1e-6:
        spread = 1.0
    if positives == 0 or negatives == 0:
        return 0.0, spread
    return (positive_sum / positives + negative_sum / negatives) / 2, spread


@helper
def _count(
    totals: FloatArray,
    stakes: FloatArray,
    centre: float,
    unit: float,
    places: IntArray,
    errors: FloatArray,
) -> None:
    """errors[rung] becomes the stakes lost at that rung, less those lost by always saying yes."""
    half, last = len(errors) / 2, len(errors) - 1.0
    for row in range(len(totals)):  # a loop of its own, so that it vectorises
        offset = totals[row] - centre
        places[row] = np.int32(min(half + half * offset / (unit + abs(offset)), last))
    errors[:] = 0.0
    for row in range(len(totals)):
        errors[places[row]] += stakes[row]
    for rung in range(1, len(errors)):
        errors[rung] += errors[rung - 1]


@helper
def _rung_masses(errors: FloatArray, decay: FloatArray, charges: Charges, mass: FloatArray) -> None:
    """Each further error on the reference rows divides a rung's informed mass by e."""
    fewest, total = np.inf, 0.0
    for rung in range(len(mass)):
        fewest = min(fewest, errors[rung])
    for rung in range(len(mass)):
        mass[rung] = (
            charges.rung_mass[rung] * decay[min(int(errors[rung] - fewest), len(decay) - 1)]
        )
        total += mass[rung]
    informed = (1 - charges.uninformed_share) / total
    for rung in range(len(mass)):
        mass[rung] = charges.uninformed_share * charges.rung_mass[rung] + informed * mass[rung]


@helper
def _best_rung(
    errors: FloatArray,
    mass: FloatArray,
    nats: float,
    stake_sums: tuple[float, float, float],
    charges: Charges,
) -> float:
    stake, negative_stake, rows = stake_sums
    best, charged = np.inf, charges.thrift * nats + charges.confidence_nats
    for rung in range(len(mass)):
        rate = min(max((negative_stake + errors[rung]) / stake, 0.0), 1.0)
        if _risk(rate, charged / rows) < best:  # many rungs lose before they are paid for
            best = min(best, _risk(rate, (charged - charges.thrift * math.log(mass[rung])) / rows))
    return best


@helper
def _risk(rate: float, nats_per_row: float) -> float:
    """Invert kl(rate, r) ≈ (r − rate)² / 2t(1 − t), where t is two thirds of the way to r."""
    a = 1 + 8 / 9 * nats_per_row
    b = 2 / 3 * nats_per_row * (1 - 2 * rate)
    return rate + (b + math.sqrt(b * b + 2 * a * nats_per_row * rate * (1 - rate))) / a
