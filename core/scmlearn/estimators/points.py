"""The learner of tables of points as an estimator."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY
from typing import ClassVar

from scmlearn.data.rows import RawRows
from scmlearn.estimators.base import CertifiedClassifier, with_parameters
from scmlearn.forms.legend import About
from scmlearn.learners.points import Points, PointsSettings
from scmlearn.learners.points.doubts import doubts
from scmlearn.learners.protocol import AnyLearner

_DEFAULTS = PointsSettings()


@with_parameters
class PointsTable(CertifiedClassifier):
    """Whole points for bands of a few columns, for two or more classes, with a bound on the error.

    Points count towards `classes_[1]`. Print a fitted one to read its table.

    Parameters
    ----------
    {points parameters}
    {shared parameters}

    Attributes
    ----------
    {shared attributes}
    """

    _: KW_ONLY
    v: int = _DEFAULTS.v
    joined: int = _DEFAULTS.joined
    increasing: Sequence[str] = ()
    decreasing: Sequence[str] = ()
    include: Sequence[str] = ()
    monotone: bool = False
    least_share: float = 0.0
    cuts: Mapping[str, Sequence[float] | Mapping[str, Sequence[float]]] | None = None
    codes: Mapping[str, Sequence[float] | Mapping[float, str]] | None = None
    ordered: Mapping[str, Sequence[str]] | None = None
    select: str = "certificate"

    _many_classes: ClassVar[bool] = True

    def _settings(self) -> PointsSettings:
        given = {key: getattr(self, key) for key in PointsSettings.model_fields}
        return PointsSettings(**{k: v for k, v in given.items() if v is not None})

    def _learner(self) -> AnyLearner:
        return Points(self._settings())

    def _doubts(self, rows: RawRows) -> Iterable[str]:
        return doubts(self._settings(), rows)

    def _about(self, column: str) -> About:
        return self._settings().about(column, range=super()._about(column).range)
