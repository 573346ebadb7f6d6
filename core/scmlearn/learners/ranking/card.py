"""From a table that ranks to a risk score: its tiers and cut-offs come from the training part."""

import math
from typing import Any

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.data.sample import Sample, Shape
from scmlearn.forms.risk_card import MOST_CUTOFFS, RiskCard, RiskCurve
from scmlearn.forms.tally import Tally
from scmlearn.learners.grid import Block
from scmlearn.learners.points.table import TableOfPoints
from scmlearn.learners.proposing import HalfSearch, Proposal
from scmlearn.learners.ranking.search import ranking_block, ranking_table

FEWEST_TIERS, MOST_TIERS, ROWS_FOR_ONE_TIER = 2, 6, 12  # n tiers take 12 n² of the rarer class
# Beside the tiers' edges there are cut-offs near these sensitivities, the most wanted first.
SENSITIVITIES = (0.95, 0.9, 0.8, 0.5, 0.7, 0.25, 0.99, 0.6, 0.1, 0.4, 0.85)


class RiskSearch(HalfSearch[Any]):
    """One card, or none if no table parts the rows."""

    def __call__(self, sample: Sample) -> list[Proposal]:
        tally = ranking_table(sample, self.learner.settings).tally
        assert isinstance(tally, Tally)
        totals = tally.totals(sample.raw)
        if not np.ptp(totals):
            return []
        card = with_tiers_and_cutoffs(tally, totals, sample.labels)
        return [Proposal(TableOfPoints(tally=card), {"v": card.size})]

    def blocks(self, shape: Shape) -> list[Block]:
        return [ranking_block(shape, self.learner.settings)]


def with_tiers_and_cutoffs(tally: Tally, totals: IntArray, labels: IntArray) -> RiskCard:
    """Some of these totals reach each edge and cut-off, and some do not."""
    tiers = _tier_starts(totals, labels)
    positives = np.sort(totals[labels == 1])
    usual = (int(positives[int((1 - share) * len(positives))]) for share in SENSITIVITIES)
    wanted = dict.fromkeys([tally.cutoff + 1, *tiers, *(c for c in usual if c > totals.min())])
    cutoffs = sorted(list(wanted)[:MOST_CUTOFFS])
    return RiskCard(items=tally.items, cutoff=tally.cutoff, tiers=tiers, cutoffs=tuple(cutoffs))


def _tier_starts(totals: IntArray, labels: IntArray) -> tuple[int, ...]:
    """Each tier gets an equal sum of √(p(1 − p)), so that the intervals are alike in use."""
    wanted = round(math.sqrt(np.bincount(labels, minlength=2).min() / ROWS_FOR_ONE_TIER))
    count = min(max(wanted, FEWEST_TIERS), MOST_TIERS)
    distinct, rows = np.unique(totals, return_counts=True)
    risk = RiskCurve.fitted(totals, labels).at(distinct)
    below = np.cumsum(rows * np.sqrt(risk * (1 - risk)))
    gaps = np.abs(below[:-1, None] / below[-1] - np.arange(1, count) / count)
    return tuple(np.unique(distinct[1:][gaps.round(9).argmin(axis=0)]).tolist())
