"""SciPy's special functions, without the tenth of a second that importing their package takes.

Nearly all of that goes to array libraries other than NumPy. The functions themselves are in one
compiled module, which is private. If it moves, the package is imported after all.
"""

import importlib
import importlib.util
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scipy.special import *  # noqa: F403

_PACKAGE = "scipy.special"


def __getattr__(name: str) -> Any:
    if name.startswith("_"):  # the import system asks for `__path__`
        raise AttributeError(name)
    with suppress(ImportError, AttributeError):
        return getattr(_compiled_module(), name)
    return getattr(importlib.import_module(_PACKAGE), name)


def _compiled_module() -> object:
    """Its package is stood in for while it loads, so a later import of that is an ordinary one."""
    name = f"{_PACKAGE}._ufuncs"
    if name in sys.modules or _PACKAGE in sys.modules:
        return sys.modules.get(name)
    if (spec := importlib.util.find_spec(_PACKAGE)) is None:
        return None
    sys.modules[_PACKAGE] = importlib.util.module_from_spec(spec)
    try:
        return importlib.import_module(name)
    finally:
        del sys.modules[_PACKAGE]
