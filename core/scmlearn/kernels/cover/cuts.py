"""Find the best rule in a tile of a tally.

Utility is U = q − p·r, where a rule covers q rows of side 1 and r of side 0. Lanes work out a whole
score that is never below gain·U. Only rules whose score could win are then judged in float64.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from scmlearn.basics.arrays import Array, IntArray
from scmlearn.kernels import helper
from scmlearn.kernels.cover.lanes import (
    Lanes,
    as_bits,
    filled,
    highest,
    lane,
    load,
    lowest_bit,
    where,
)
from scmlearn.kernels.cover.tallies import Cuts
from scmlearn.kernels.cover.utility import utility_of

TIE_ROOM = 16  # more than any cut's bits
STEEP = 8.0  # a penalty beyond this may be scored as less than it is


class Choice(NamedTuple):
    """A rule that a step could add. The fields after its utility settle ties, lowest first."""

    utility: float
    bits: int
    positives: int  # that it newly covers
    rank: int
    step: int
    probe: int


NO_CHOICE = Choice(utility=-math.inf, bits=0, positives=0, rank=0, step=0, probe=-1)


@helper
def _beats(one: Choice, other: Choice) -> bool:
    return one.utility > other.utility or (one.utility == other.utility and one[1:] < other[1:])


class Scoring(NamedTuple):
    """A whole score for rules: q·gain − r·penalty, less the cut's bits if `unit` is above 1."""

    p: float
    gain: int
    penalty: int
    unit: int  # it divides the gain and the penalty
    lowest: int  # below every score
    positives: int  # rows left on side 0
    negatives: int


@helper
def scoring_for(p: float, positives: int, negatives: int, like: Array) -> Scoring:
    """The finest scores that fit in the type of the counts."""
    most, gain = np.iinfo(like.dtype).max - TIE_ROOM, 1
    while 2 * gain * max(negatives, min(p, STEEP) * positives) <= most:
        gain *= 2
    unit = TIE_ROOM if gain >= TIE_ROOM and min(p, STEEP) * gain % TIE_ROOM == 0 else 1
    penalty = int(min(p * gain, most / max(positives, 1))) // unit * unit
    return Scoring(p, gain, penalty, unit, -most - TIE_ROOM, positives, negatives)


@helper
def score_needed(best: Choice, scoring: Scoring) -> int:
    """The score below which a rule cannot beat `best`."""
    if best.utility == -np.inf:  # under p = ∞, every rule that is allowed has U ≥ 1
        return scoring.gain - scoring.unit + 1 if scoring.p == np.inf else scoring.lowest
    units = max(best.utility * scoring.gain, float(scoring.lowest)) / scoring.unit
    bits = best.bits if units == math.ceil(units) else TIE_ROOM
    return max(math.ceil(units) * scoring.unit - min(bits, scoring.unit - 1), scoring.lowest)


@helper
def top_score(tile: Array, sign: Lanes, cuts: Cuts, scoring: Scoring) -> int:
    """The tile's highest score. Sign 1 covers the rows below a cut, −1 those above, 0 none."""
    everything = scoring.negatives * scoring.gain - scoring.positives * scoring.penalty
    score, top = where(sign < 0, filled(sign, everything), 0), filled(sign, scoring.lowest)
    gain, penalty, ties = sign * scoring.gain, sign * scoring.penalty, scoring.unit > 1
    for cut in range(len(cuts.bin)):
        score = score + gain * load(tile[1], cuts.bin[cut]) - penalty * load(tile[0], cuts.bin[cut])
        paid = score - (cuts.bits[cut] if ties else 0)
        top = where(top > paid, top, paid)
    return int(highest(top))


@helper
def judge(
    tile: Array,
    sign: Lanes,
    first_probe: int,
    rank: IntArray,
    cuts: Cuts,
    scoring: Scoring,
    needed: int,
    best: Choice,
) -> Choice:
    """The better of `best` and this tile's rules that have the score needed."""
    r = where(sign < 0, filled(sign, scoring.positives), 0)
    q = where(sign < 0, filled(sign, scoring.negatives), 0)
    for cut in range(len(cuts.bin)):
        r, q = r + sign * load(tile[0], cuts.bin[cut]), q + sign * load(tile[1], cuts.bin[cut])
        step, bits = cuts.step[cut], cuts.bits[cut]
        score = q * scoring.gain - r * scoring.penalty - min(bits, scoring.unit - 1)
        hopeful = as_bits(where(q > 0, score, scoring.lowest) > max(needed - 1, scoring.lowest))
        while hopeful:
            j = lowest_bit(hopeful)
            hopeful &= hopeful - 1
            positives: Any = np.int64(lane(r, j))
            probe = first_probe + j
            utility = utility_of(lane(q, j), positives, scoring.p)
            if utility >= best.utility and utility > -np.inf:
                choice = Choice(utility, bits, positives, rank[probe], step, probe)
                if _beats(choice, best):
                    best, needed = choice, max(needed, score_needed(choice, scoring))
    return best
