"""Sweep certified classifiers on Ray, store every bound, and select among them."""

from typing import TYPE_CHECKING

from scmlearn.basics.lazy import lazy_exports
from scmsweep.errors import IncompleteRunError, InputError, SweepError

if TYPE_CHECKING:
    from scmsweep.api import run
    from scmsweep.comparison.results import Comparison, open_comparison
    from scmsweep.comparison.study import compare
    from scmsweep.models.model import Model
    from scmsweep.report import figures
    from scmsweep.results.editing import Draft, certify
    from scmsweep.results.opening import load_model
    from scmsweep.results.run import Run, Selection, open_run

__version__ = "0.3.0"
__all__ = [
    "Comparison",
    "Draft",
    "IncompleteRunError",
    "InputError",
    "Model",
    "Run",
    "Selection",
    "SweepError",
    "certify",
    "compare",
    "figures",
    "load_model",
    "open_comparison",
    "open_run",
    "run",
]

# Imported on first use, so that the command line starts quickly.
_MODULES = {
    "Comparison": "comparison.results",
    "Draft": "results.editing",
    "Model": "models.model",
    "Run": "results.run",
    "Selection": "results.run",
    "certify": "results.editing",
    "compare": "comparison.study",
    "figures": "report",
    "load_model": "results.opening",
    "open_comparison": "comparison.results",
    "open_run": "results.run",
    "run": "api",
}
__getattr__ = lazy_exports(__name__, _MODULES)


def __dir__() -> list[str]:
    return __all__
