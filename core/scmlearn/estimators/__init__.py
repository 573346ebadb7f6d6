"""scikit-learn estimators, on the same training code as a sweep's tasks."""

from scmlearn.estimators.machines import InformativeVectorMachine, SetCoveringMachine
from scmlearn.estimators.scorecard import Scorecard

__all__ = ["InformativeVectorMachine", "Scorecard", "SetCoveringMachine"]
