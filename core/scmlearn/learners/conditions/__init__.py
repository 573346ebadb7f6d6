"""How learners find conditions and pay for them. `forms.conditions` says what a condition is.

A search works on `Bins` of its training rows, and ends with a `Gap` in which each cut may lie. On
a half the cut is the gap's roundest number. On all m rows it is the one that the prior likes best.
"""

from scmlearn.forms.round_cuts import Gap
from scmlearn.learners.conditions.bins import Bins
from scmlearn.learners.conditions.cuts import best_gap
from scmlearn.learners.conditions.prior import ConditionPrior

__all__ = ["Bins", "ConditionPrior", "Gap", "best_gap"]
