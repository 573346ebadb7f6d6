"""What every greedy cover maximises, and a whole score that stands in for it in lanes.

Utility is U = q − p·r, where a rule newly covers q negatives and r positives. A rule's score is
never below gain·U, so only rules whose score could win need be judged in float64.
"""

import math
from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import Array
from scmlearn.kernels import helper

TIE_ROOM = 16  # more than any cut's bits
STEEP = 8.0  # a penalty beyond this may be scored as less than it is


class Scoring(NamedTuple):
    """A whole score for rules: q·gain − r·penalty, less the cut's bits if `unit` is above 1."""

    p: float
    gain: int
    penalty: int
    unit: int  # it divides the gain and the penalty
    lowest: int  # below every score


@helper
def utility_of(q: int, r: int, p: float) -> float:
    """The utility of a rule that covers q negatives and r positives. Here ∞ × 0 is 0."""
    return q - p * r if r else float(q)


@helper
def scoring_for(p: float, positives: int, negatives: int, like: Array) -> Scoring:
    """The finest scores that fit in the type of the counts, while at most these rows are left."""
    most, gain = np.iinfo(like.dtype).max - TIE_ROOM, 1
    while 2 * gain * max(negatives, min(p, STEEP) * positives) <= most:
        gain *= 2
    unit = TIE_ROOM if gain >= TIE_ROOM and min(p, STEEP) * gain % TIE_ROOM == 0 else 1
    penalty = int(min(p * gain, most / max(positives, 1))) // unit * unit
    return Scoring(p, gain, penalty, unit, -most - TIE_ROOM)


@helper
def score_needed(utility: float, bits: int, scoring: Scoring) -> int:
    """The score below which a rule cannot beat one of this utility and these bits."""
    if utility == -np.inf:  # under p = ∞, every rule that is allowed has U ≥ 1
        return scoring.gain - scoring.unit + 1 if scoring.p == np.inf else scoring.lowest + 1
    units = max(utility * scoring.gain, float(scoring.lowest)) / scoring.unit
    bits = bits if units == math.ceil(units) else TIE_ROOM
    return max(math.ceil(units) * scoring.unit - min(bits, scoring.unit - 1), scoring.lowest + 1)
