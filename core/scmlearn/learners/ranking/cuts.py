"""The cuts that a numeric column is offered."""

from collections.abc import Callable

import numpy as np

from scmlearn.basics.arrays import FloatArray
from scmlearn.learners.conditions import Gap

TAIL = 0.02  # the share of the values beyond the outermost cuts
LEEWAY = 0.3  # how far a cut may move to be rounder, as a share of the way to the next quantile


def quantile_cuts(
    ordered: FloatArray, quantiles: int, least: int, choose: Callable[[Gap], float]
) -> FloatArray:
    """A cut near each quantile of the rising values, and in each tail. No two part them alike.

    The cuts in the tails leave `least` values outside them, if they can.
    """
    steps = np.flatnonzero(ordered[1:] > ordered[:-1])  # the places after which the value rises
    if len(steps) <= quantiles:
        first = last = steps
    else:
        tail = min(max(TAIL, least / len(ordered) / (1 - LEEWAY)), 0.5)
        inner = [q / quantiles for q in range(quantiles) if tail < q / quantiles < 1 - tail]
        shares = np.array([0, tail, *inner, 1 - tail, 1])
        room = LEEWAY * np.minimum(np.diff(shares)[1:], np.diff(shares)[:-1]) * len(ordered)
        aims = shares[1:-1] * len(ordered) - 1
        low = np.searchsorted(steps, aims - room)
        high = np.searchsorted(steps, aims + room, "right") - 1
        # Where one value fills a quantile's whole leeway, it is cut off on both sides.
        filled = low > high
        ends = np.concatenate([low[filled], high[filled]]).clip(0, len(steps) - 1)
        first = steps[np.concatenate([low[~filled], ends])]
        last = steps[np.concatenate([high[~filled], ends])]
    gaps = set(zip(ordered[first].tolist(), ordered[last + 1].tolist(), strict=True))
    cuts = np.unique([choose(Gap(*gap)) for gap in gaps])
    below = np.searchsorted(ordered, cuts, "right")
    return np.asarray(cuts[np.unique(below, return_index=True)[1]])
