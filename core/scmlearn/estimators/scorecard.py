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

    With rare positives, use `select="balanced"`. Print a fitted one to read its table.

    Parameters
    ----------
    balance : float or list of float, default=(0, 1)
        0 counts every row alike, and 1 counts both classes alike. A list is selected from.
    v : int, default=15
        The most terms.
    beam : int, default=8
        The scorecards kept at each step of the search.
    {shared parameters}

    Attributes
    ----------
    terms_ : list of dict
        Each term's column and points, in X's own units.
    threshold_ : float
        The total that parts the classes.
    {shared attributes}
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
