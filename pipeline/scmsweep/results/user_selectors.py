"""Selectors by name, and the user's own scoring functions."""

import importlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from scmlearn.basics.arrays import FloatArray
from scmlearn.search.selection import BoundSelector
from scmsweep.errors import InputError

UserScore = Callable[[pd.DataFrame], Any]
SELECTORS = "bound[:NAME], first-rise[:NAME], balanced, cv, cv-1se or module:function"


def parse_selector(by: str | UserScore) -> BoundSelector | UserScore | str:
    """A bound selector, the user's function, "cv" or "cv-1se"."""
    if callable(by) or by in ("cv", "cv-1se"):
        return by
    try:
        selector = BoundSelector.parse(by)
    except ValueError as error:
        raise InputError(f"{error}.") from None
    if selector is None and ":" not in by:
        raise InputError(f'there is no selector "{by}". Choose {SELECTORS}.')
    return selector or _import_function(by)


def selector_name(by: str | UserScore) -> str:
    return by if isinstance(by, str) else f"{by.__module__}:{getattr(by, '__name__', 'function')}"


def _import_function(name: str) -> UserScore:
    module, _, function = name.partition(":")
    # An installed command does not look in the current folder, where the user's file usually is.
    sys.path.insert(0, str(Path.cwd()))
    try:
        found: UserScore = getattr(importlib.import_module(module.removesuffix(".py")), function)
    except Exception as error:
        raise InputError(f"the selector {name} cannot be imported: {error}.") from error
    finally:
        sys.path.remove(str(Path.cwd()))
    return found


def user_scores(function: UserScore, name: str, table: pd.DataFrame) -> FloatArray:
    try:
        given = function(table.copy())
        if isinstance(given, pd.Series) and given.index.sort_values().equals(table.index):
            given = given.sort_index()
        scores = np.asarray(given, np.float64)
    except Exception as error:
        raise InputError(
            f"the selector {name} failed with {type(error).__name__}: {error}. It gets one row for "
            "each cell, with cv_errors and without the test columns."
        ) from error
    if scores.shape != (len(table),):
        raise InputError(
            f"the selector {name} gave {scores.size:,} scores for {len(table):,} rows."
        )
    return scores
