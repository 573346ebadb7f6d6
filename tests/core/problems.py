"""Small problems, full of ties and duplicate rows, and their tables."""

from types import SimpleNamespace

import numpy as np
import pandas as pd

from scmlearn.basics.arrays import Words
from scmlearn.data.draws import ALL_ROWS
from scmlearn.data.preprocessing import Declarations
from scmlearn.data.rows import RawRows
from scmlearn.learners import LEARNERS
from scmlearn.search.in_memory import MemorySweep, path_to, train_grid
from scmlearn.search.problem import Examples, Protocol, prepare
from scmlearn.search.selectors import named_selector


def learner(name, **settings):
    return LEARNERS[name](LEARNERS[name].settings_type(**settings))


def gridded(seed, rows=30, levels=5, text=True):
    """Columns on a coarse grid, so that distances tie and rows repeat with both labels."""
    rng = np.random.default_rng(seed)
    columns = {f"x{j}": rng.integers(0, levels, rows) / (levels - 1) for j in range(2 + seed % 2)}
    if text:
        columns["colour"] = Words(rng.integers(-1, 3, rows), ("red", "blue", "green"))
    return columns, columns["x0"] - columns["x1"] + rng.normal(0, 0.4, rows) > 0


def problem(trainer, columns, y, *, test=0, scaling="none", inferred=False, **protocol):
    """The last `test` rows are held out."""
    rows = np.arange(len(y))
    raw, y = RawRows.from_columns(columns), np.asarray(y)
    examples = Examples(
        raw, y, rows >= len(y) - test, rows, inferred, classes=max(2, int(y.max()) + 1)
    )
    return prepare(examples, [trainer], Protocol(Declarations(scaling), **protocol))


def paths(trainer, prepared, fold=ALL_ROWS):
    """Each path of the grid, as its rows for v = 1, 2, …"""
    for block in train_grid(trainer, prepared, fold):
        for last in np.flatnonzero(block["v"] == block["v"].max()):
            yield path_to(trainer, block, last)


def table(trainer, prepared, fold=ALL_ROWS):
    rows = [row for path in paths(trainer, prepared, fold) for row in path]
    return pd.DataFrame(rows).sort_values("cell", ignore_index=True)


def winner(trainer, prepared, by="bound"):
    """The chosen classifier, and its row of the table."""
    sweep = MemorySweep(prepared, [trainer])
    best = sweep.select(named_selector(by)).best
    return SimpleNamespace(classifier=sweep.decoded(best).candidate.classifier, row=best.row)
