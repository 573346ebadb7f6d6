"""The scorecard learner as an estimator."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any

from scmlearn.estimators.base import CertifiedClassifier, with_parameters
from scmlearn.learners.protocol import AnyLearner
from scmlearn.learners.scorecard import Scorecards, ScorecardSettings

_DEFAULTS = ScorecardSettings()


@with_parameters
class Scorecard(CertifiedClassifier):
    """A short table of points and a threshold, with a bound on its error.

    `balance`, `v` and `beam` are the sweep file's [scorecard] keys. With rare positives, use
    `select="balanced"`. After `fit`, `terms_` and `threshold_` hold the table in X's own units,
    and printing the estimator shows it.
    """

    _: KW_ONLY
    balance: float | Sequence[float] = _DEFAULTS.balance
    v: int = _DEFAULTS.v
    beam: int = _DEFAULTS.beam

    def _learner(self) -> AnyLearner:
        return Scorecards(ScorecardSettings(balance=self.balance, v=self.v, beam=self.beam))

    @property
    def terms_(self) -> list[dict[str, Any]]:
        return list(self._classifier.model_dump(exclude_none=True)["terms"])

    @property
    def threshold_(self) -> float:
        return float(self._classifier.model_dump()["threshold"])
