"""The two papers' machines as estimators. A parameter given as a list is selected by bound."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any

import numpy as np

from scmlearn.basics.arrays import FloatArray
from scmlearn.estimators.base import CertifiedClassifier, with_parameters
from scmlearn.learners.cover.family import CoverSettings
from scmlearn.learners.cover.scm1 import Scm1
from scmlearn.learners.cover.scm2 import Scm2
from scmlearn.learners.cover.stumps import Stumps
from scmlearn.learners.ivm import Ivm, IvmSettings
from scmlearn.learners.protocol import AnyLearner

_GRID, _IVM = CoverSettings(), IvmSettings()
_COVERS = {learner.name: learner for learner in (Scm2, Scm1, Stumps)}


@with_parameters
class SetCoveringMachine(CertifiedClassifier):
    """A conjunction or disjunction of a few rules, with a bound on its error.

    `learner` is "scm2" (balls with radii coded by bits), "scm1" (balls with border rows) or
    "stumps" (thresholds on single columns). `kind` to `max_centers` are a sweep's [grid] keys.
    After `fit`, `rules_` lists the rules, and printing the estimator shows them in words.
    """

    learner: str = "scm2"
    _: KW_ONLY
    kind: str | Sequence[str] = _GRID.kind
    metric: str | Sequence[str] = _GRID.metric
    p: float | Sequence[float] = _GRID.p
    v: int = _GRID.v
    l_star: int | Sequence[int] = _GRID.l_star
    radius_steps: int = _GRID.radius_steps
    radius_max: float | None = None
    max_centers: int = _GRID.max_centers

    _has_score = False

    def _learner(self) -> AnyLearner:
        if self.learner not in _COVERS:
            raise ValueError(f"learner must be one of {', '.join(_COVERS)}, not {self.learner!r}")
        given = {name: getattr(self, name) for name in CoverSettings.model_fields}
        return _COVERS[self.learner](CoverSettings(**given))

    @property
    def rules_(self) -> list[dict[str, Any]]:
        return list(self._classifier.model_dump(exclude_none=True)["rules"])


@with_parameters
class InformativeVectorMachine(CertifiedClassifier):
    """A Gaussian process classifier trained on its few most informative rows.

    `kernel` and `v` are the sweep file's [ivm] keys. `select="first-rise:hoeffding"` and
    `"bound:hoeffding"` are the paper's stopping and selection criteria. After `fit`, `vectors_`
    lists the rows in the order taken.
    """

    kernel: str | Sequence[str] = _IVM.kernels
    _: KW_ONLY
    v: int = _IVM.v

    _exportable = False

    def _learner(self) -> AnyLearner:
        return Ivm(IvmSettings(kernels=self.kernel, v=self.v))

    @property
    def vectors_(self) -> list[dict[str, Any]]:
        return [stored.model_dump() for stored in self._classifier.compression]

    def predict_proba(self, X: Any) -> FloatArray:
        x = self._rows(X)
        positive = np.asarray(self._fitted.probability(x))
        return np.column_stack([1 - positive, positive])
