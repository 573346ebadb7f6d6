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
    """A table of points that ranks two classes, with a certified AUC, tiers and cut-offs."""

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
