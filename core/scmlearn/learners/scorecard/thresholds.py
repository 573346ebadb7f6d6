"""The prior on a scorecard's threshold, given its weights. It reads only the reference rows."""

import math

import numpy as np

from scmlearn.basics.arrays import FloatArray, sum_down
from scmlearn.forms.round_cuts import Ruler
from scmlearn.learners.scorecard.offer import Offer, Weights

LEVELS = 7  # of halving, which give 2^7 − 1 thresholds
LEVEL_DECAY = 0.65  # each level has this share of the mass of the one before it
REACH = 1.2  # the second level's distance from the centre, in deviations of the total
UNINFORMED_SHARE = 0.1  # of the mass, spread with no regard to the errors on the reference rows
STEPS_PER_DEVIATION = 30  # thresholds are rounded to a power of ten at least this fine


def ladder() -> tuple[FloatArray, FloatArray]:
    """Rising offsets from the centre, in deviations, and their masses.

    They are the dyadic points u of (−1, 1), stretched over the whole line by u / (1 − |u|).
    """
    step = np.arange(1, 2**LEVELS)
    u = step / 2 ** (LEVELS - 1) - 1
    level = LEVELS - 1 - np.log2(step & -step)
    mass = (LEVEL_DECAY / 2) ** level
    return REACH * u / (1 - np.abs(u)), mass / mass.sum()


def offered_thresholds(offer: Offer, weights: Weights) -> tuple[FloatArray, FloatArray]:
    """The rising thresholds that these weights may have, and the nats of each."""
    totals = np.zeros(len(offer.signs))
    thresholds, mass = np.array([-1.0, 1.0]), np.array([0.5, 0.5])
    if weights:
        coordinates = [coordinate for coordinate, _ in weights]
        points = np.array([term.points for term in offer.terms(weights)])
        totals = sum_down(points[:, None] * offer.values[coordinates])
        widest_term = float(np.max(np.abs(points) * offer.deviation[coordinates]))
        thresholds, mass = _placed(totals, offer.signs, widest_term)
    errors = _errors(totals, offer.signs, thresholds)
    informed = mass * np.exp(errors.min() - errors)
    mixed = UNINFORMED_SHARE * mass + (1 - UNINFORMED_SHARE) * informed / informed.sum()
    return thresholds, -np.log(mixed)


def _placed(
    totals: FloatArray, signs: FloatArray, widest_term: float
) -> tuple[FloatArray, FloatArray]:
    """Stand the ladder on the reference totals. Rungs that round alike pool their mass."""
    spread = math.sqrt(_mean((totals - _mean(totals)) ** 2))
    if spread < 1e-6 * widest_term:
        spread = widest_term
    ruler = Ruler.across(spread, STEPS_PER_DEVIATION)
    offsets, mass = ladder()
    rungs = _centre(totals, signs) + spread * offsets
    seen = np.unique(np.round(totals, ruler.decimals + 2))
    if 1 < len(seen) <= len(totals) / 2:
        rungs = _snapped(rungs, seen)
    rounded = [ruler.nearest(rung) for rung in rungs.tolist()]
    thresholds, position = np.unique(rounded, return_inverse=True)
    return thresholds, np.asarray(np.bincount(position, mass), np.float64)


def _centre(totals: FloatArray, signs: FloatArray) -> float:
    """Halfway between the classes' means."""
    positives, negatives = totals[signs > 0], totals[signs < 0]
    if not len(positives) or not len(negatives):
        return _mean(totals)
    return (_mean(positives) + _mean(negatives)) / 2


def _snapped(rungs: FloatArray, seen: FloatArray) -> FloatArray:
    """Totals that repeat are likely to be the only ones, so one rung in each gap is enough."""
    below, above = np.searchsorted(seen, rungs, "left"), np.searchsorted(seen, rungs, "right")
    in_gap = (below == above) & (below > 0) & (below < len(seen))
    return np.where(in_gap, (seen[below - 1] + seen[above % len(seen)]) / 2, rungs)


def _errors(totals: FloatArray, signs: FloatArray, thresholds: FloatArray) -> FloatArray:
    """A row on the threshold is half an error, which treats the classes alike."""

    def below(values: FloatArray, cuts: FloatArray) -> FloatArray:
        ordered = np.sort(values)
        return (ordered.searchsorted(cuts) + ordered.searchsorted(cuts, "right")) / 2

    return below(totals[signs > 0], thresholds) + below(-totals[signs < 0], -thresholds)


def _mean(values: FloatArray) -> float:
    return math.fsum(values.tolist()) / max(len(values), 1)
