"""Tiny classifiers with a certificate: the bounds, the learners and scikit-learn estimators."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scmlearn import bounds
    from scmlearn.estimators import InformativeVectorMachine, Scorecard, SetCoveringMachine

__all__ = ["InformativeVectorMachine", "Scorecard", "SetCoveringMachine", "bounds"]


def __getattr__(name: str) -> Any:
    # scikit-learn takes a second to import, and only the estimators need it.
    if name == "bounds":
        return importlib.import_module("scmlearn.bounds")
    if name in __all__:
        return getattr(importlib.import_module("scmlearn.estimators"), name)
    raise AttributeError(f"module 'scmlearn' has no attribute {name!r}")
