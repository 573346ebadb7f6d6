"""scikit-learn estimators, on the same training code as a sweep's tasks."""

from scmlearn.estimators.machines import InformativeVectorMachine, SetCoveringMachine
from scmlearn.estimators.points import PointsTable
from scmlearn.estimators.risk_score import RiskScore
from scmlearn.estimators.scorecard import Scorecard
from scmlearn.estimators.tree import SmallTree

__all__ = [
    "InformativeVectorMachine",
    "PointsTable",
    "RiskScore",
    "Scorecard",
    "SetCoveringMachine",
    "SmallTree",
]
