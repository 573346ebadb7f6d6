"""A lower bound on the AUC, by betting against it (Waudby-Smith and Ramdas, 2024).

Deal the commoner class's rows round the b rows of the rarer one, and let Z_i be the share of block
i's pairs that are rightly ordered. Given the labels, the Z_i are independent, lie in [0, 1] and
have the AUC as their mean. So W(a) = Π (1 − λ + λ · Z_i / a) has expectation 1 at a = AUC, and
falls as a rises. So has an average over λ and over ways to deal. By Markov's inequality, the chance
that W(AUC) ≥ 1 / level is at most the level.
"""

import math

import numpy as np

from scmlearn.basics.arrays import FloatArray
from scmlearn.data.draws import Draw, shuffled

MOST_DEALS, DEALT_ROWS = 32, 2**18  # many rows need few deals
SPREADS = np.array([0.03, 0.06, 0.12])  # guesses at the variance of Z_i, which set the bets
CAUTION, LARGEST_BET = 0.8, 0.95


def observed_auc(positives: FloatArray, negatives: FloatArray) -> float:
    """The share of pairs in which the positive has the higher score. A tie counts a half."""
    ordered = np.sort(negatives)
    positives = np.sort(positives)  # which are then found several times as fast
    twice = sum(np.searchsorted(ordered, positives, side).sum() for side in ("left", "right"))
    return float(twice / (2 * len(positives) * len(negatives)))


def least_auc(positives: FloatArray, negatives: FloatArray, nats: float, seed: int) -> float:
    """From the scores of each class. It is above the true AUC with a chance of e^−nats at most."""
    if not len(positives) or not len(negatives):
        return 0.0
    shares = block_shares(positives, negatives, seed)
    values, places = np.unique(shares, return_inverse=True)
    counts = np.array([np.bincount(deal, minlength=len(values)) for deal in places])
    bets = np.minimum(LARGEST_BET, CAUTION * np.sqrt(2 * nats / (shares.shape[1] * SPREADS)))

    def is_refuted(auc: float) -> bool:
        wealth = counts @ np.log1p(np.outer(values / auc - 1, bets))  # its log, by deal and bet
        return bool(wealth.max() + math.log(np.exp(wealth - wealth.max()).mean()) >= nats)

    low, high = 0.0, 1.0
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if is_refuted(middle) else (low, middle)
    return low


def block_shares(positives: FloatArray, negatives: FloatArray, seed: int) -> FloatArray:
    """Z[deal, block]. The deals read the seed and the two counts alone."""
    rarer, commoner = positives, negatives
    if len(positives) > len(negatives):
        rarer, commoner = -negatives, -positives
    blocks = np.arange(len(commoner)) % len(rarer)
    shares = []
    for deal in range(min(MOST_DEALS, max(DEALT_ROWS // len(commoner), 1))):
        dealt = commoner[shuffled(len(commoner), seed, Draw.DEALS, deal)]
        right = (np.sign(rarer[blocks] - dealt) + 1) / 2
        shares.append(np.bincount(blocks, right) / np.bincount(blocks))
    return np.array(shares)
