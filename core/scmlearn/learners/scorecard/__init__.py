"""Scorecards: a few columns, small whole weights and a coarse threshold, all paid for in nats.

A coordinate is a numeric column, or the indicator of one category (`offer`). The prior is a product
of four distributions, each given those before it: the number of terms, their coordinates and signs,
the weights' sizes (`prior`), and the threshold (`thresholds`). It reads the reference rows, labels
included, but under `train` scaling, which has no certificate, it ignores the labels.

No mass goes to a second name for one classifier where that can be seen beforehand. Weights have no
common factor, so a lone term pays nothing for its size. A column of two categories offers one
indicator. Thresholds that round alike, or share a gap between repeated totals, pool their mass.

Exchanging the classes flips every sign, and a tie goes to the class that the first term's sign
names. So the opposite card has the same nats, and inferring the positive class costs nothing.

The search (`search`) takes time linear in the rows at each step. The best weights of each size then
get their exact threshold, errors and nats. Ties go to the lower threshold, and to fewer terms.
A half needs no prior, and has a card of its own (`linear`).
"""

from scmlearn.learners.scorecard.learner import Scorecards, ScorecardSettings

__all__ = ["ScorecardSettings", "Scorecards"]
