"""The learner of tables of points as an estimator."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import ClassVar

from scmlearn.estimators.base import CertifiedClassifier, with_parameters
from scmlearn.learners.points import Points, PointsSettings
from scmlearn.learners.protocol import AnyLearner

_DEFAULTS = PointsSettings()


@with_parameters
class PointsTable(CertifiedClassifier):
    """Whole points for bands of a few columns, for two or more classes, with a bound on the error.

    `v`, `joined`, `increasing`, `decreasing` and `include` are the sweep file's [points] keys.
    Points count towards `classes_[1]`. After `fit`, printing the estimator shows the table.
    """

    _: KW_ONLY
    v: int = _DEFAULTS.v
    joined: int = _DEFAULTS.joined
    increasing: Sequence[str] = ()
    decreasing: Sequence[str] = ()
    include: Sequence[str] = ()
    select: str = "certificate"

    _many_classes: ClassVar[bool] = True

    def _learner(self) -> AnyLearner:
        return Points(
            PointsSettings(**{key: getattr(self, key) for key in PointsSettings.model_fields})
        )
