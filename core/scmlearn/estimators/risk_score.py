"""A risk score as an estimator."""

from dataclasses import KW_ONLY
from typing import Any, ClassVar

import numpy as np
from sklearn.utils.validation import check_is_fitted

from scmlearn.basics.arrays import FloatArray
from scmlearn.certificates.goals import Goal
from scmlearn.estimators.base import with_parameters
from scmlearn.estimators.points import PointsTable


@with_parameters
class RiskScore(PointsTable):
    """A table of points that ranks two classes, with a certified AUC, tiers and cut-offs.

    Ranking is its goal, so it takes no other, and `select` has no effect. `classes_[1]` is the
    outcome. Print a fitted one to read its table and its promises.

    Parameters
    ----------
    cutoff : int or None, default=None
        The least total that `predict` calls positive, which must be one of `cutoffs_`. None is the
        one whose two rates are most alike on the training part.
    {points parameters}
    {shared parameters}

    Attributes
    ----------
    auc_bound_ : float
        A lower bound on the AUC on new data.
    tiers_ : list of dict
        Rising ranges of the total, each with bounds on its risk.
    cutoffs_ : list of dict
        Each cut-off, with lower bounds on its sensitivity, specificity, PPV and NPV.
    {shared attributes}
    """

    _: KW_ONLY
    cutoff: int | None = None
    select: str = "risk"

    _many_classes: ClassVar[bool] = False

    def _goal(self) -> Goal:
        if super()._goal():
            raise ValueError("RiskScore takes no other goal. Choose one of its cutoffs_ instead")
        return Goal(risk=True)

    def _cutoff(self) -> int | None:
        return self.cutoff

    def predict_proba(self, X: Any) -> FloatArray:
        rows = self._rows(X)
        positive = np.asarray(self._fitted.probability(rows))
        return np.column_stack([1 - positive, positive])

    @property
    def auc_bound_(self) -> float:
        check_is_fitted(self, "winner_")
        return float(self.winner_["auc_bound"])

    @property
    def tiers_(self) -> list[dict[str, Any]]:
        check_is_fitted(self, "winner_")
        return list(self.winner_["tiers"])

    @property
    def cutoffs_(self) -> list[dict[str, Any]]:
        check_is_fitted(self, "winner_")
        return list(self.winner_["cutoffs"])
