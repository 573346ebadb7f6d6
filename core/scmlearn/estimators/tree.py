"""The tree learner as an estimator."""

from dataclasses import KW_ONLY
from typing import ClassVar

from scmlearn.estimators.base import CertifiedClassifier, with_parameters
from scmlearn.learners.protocol import AnyLearner
from scmlearn.learners.tree import Trees, TreeSettings

_DEFAULTS = TreeSettings()


@with_parameters
class SmallTree(CertifiedClassifier):
    """A few yes-or-no questions that tell two or more classes apart, with a bound on the error.

    Print a fitted one to read the tree in X's own units.

    Parameters
    ----------
    v : int, default=32
        The most questions.
    lookahead : int, default=8
        The most columns tried for each question. 1 is greedy.
    {shared parameters}

    Attributes
    ----------
    {shared attributes}
    """

    _: KW_ONLY
    v: int = _DEFAULTS.v
    lookahead: int = _DEFAULTS.lookahead
    select: str = "certificate"

    _many_classes: ClassVar[bool] = True

    def _learner(self) -> AnyLearner:
        return Trees(TreeSettings(v=self.v, lookahead=self.lookahead))
