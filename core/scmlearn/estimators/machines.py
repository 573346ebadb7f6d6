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

    A parameter given as a list is selected from, and paid for. Print a fitted one to read it.

    Parameters
    ----------
    learner : {"scm2", "scm1", "stumps"}, default="scm2"
        Balls with radii coded by bits, balls with border rows, or cuts on single columns.
    kind : str or list of str, default=("conjunction", "disjunction")
        How rules are joined.
    metric : str or list of str, default=("l2",)
        The distance for balls: "l2", "l1" or "linf".
    p : float or list of float, default=(0.5, 0.75, 1, 1.25, 1.5, 2, 4, inf)
        The penalty for covering a row of the wrong class.
    v : int, default=15
        The most rules.
    l_star : int or list of int, default=(0, 1, …, 7)
        The most bits that a radius or a cut may take.
    radius_steps : int, default=30
        How many values of R, the scale of the radii, "scm2" tries.
    radius_max : float or None, default=None
        The largest of those. None is the diameter of the unit cube.
    max_centers : int, default=2000
        With more rows, a seeded sample of this many are the candidate centres.
    {shared parameters}

    Attributes
    ----------
    rules_ : list of dict
        The rules, in order.
    {shared attributes}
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

    `select="first-rise:hoeffding"` and `"bound:hoeffding"` are the paper's stopping and selection
    criteria.

    Parameters
    ----------
    kernel : str or list of str, default=seven kernels of all three families
        Such as "linear", "affine(a=10)" or "rbf(a=10, gamma=0.25)". A list is selected from, and
        paid for.
    v : int, default=100
        The most vectors, which are the rows that it keeps.
    {shared parameters}

    Attributes
    ----------
    vectors_ : list of dict
        Those rows, in the order taken.
    {shared attributes}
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
