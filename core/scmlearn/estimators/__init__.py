"""scikit-learn estimators, on the same training code as a sweep's tasks."""

from scmlearn.estimators.machines import InformativeVectorMachine, SetCoveringMachine

__all__ = ["InformativeVectorMachine", "SetCoveringMachine"]
