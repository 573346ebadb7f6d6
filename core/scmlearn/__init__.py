"""Tiny classifiers with a certificate: the bounds, the learners and scikit-learn estimators."""

from typing import TYPE_CHECKING

from scmlearn.basics.lazy import lazy_exports

if TYPE_CHECKING:
    from scmlearn import bounds
    from scmlearn.estimators import (
        InformativeVectorMachine,
        PointsTable,
        RiskScore,
        Scorecard,
        SetCoveringMachine,
        SmallTree,
    )

__all__ = [
    "InformativeVectorMachine",
    "PointsTable",
    "RiskScore",
    "Scorecard",
    "SetCoveringMachine",
    "SmallTree",
    "bounds",
]

# scikit-learn takes a second to import, and only the estimators need it.
__getattr__ = lazy_exports(__name__, dict.fromkeys(__all__, "estimators") | {"bounds": "bounds"})
