"""The code that a cluster's workers need from us."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import scmlearn
import scmsweep


def our_code(beside: Mapping[str, Any]) -> dict[str, Any]:
    """A runtime environment of Ray's, with our packages and those of the one that it replaces.

    Compiled kernels go along, and serve each node that has this machine's kind of CPU.
    """
    packages = [str(Path(str(package.__file__)).parent) for package in (scmlearn, scmsweep)]
    return {
        "py_modules": [*packages, *beside.get("py_modules", ())],
        "excludes": ["*.pyc", "*.lock", "*.tmp.*"],
    }
