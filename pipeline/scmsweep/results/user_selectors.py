"""From what a user gives as a selector to one: a name, or a scoring function of their own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from scmlearn.basics.arrays import FloatArray
from scmlearn.learners.protocol import AnyLearner
from scmlearn.search.selection import Leader, Results, Selector, leader_of
from scmlearn.search.selectors import NAMES, named_selector
from scmsweep.configuration.user_code import imported
from scmsweep.errors import InputError
from scmsweep.results.collector import Collector

UserScore = Callable[[pd.DataFrame], Any]


@dataclass(frozen=True)
class NamedScore:
    """A user's function, under the name that they gave it."""

    name: str
    function: UserScore

    def __call__(self, table: pd.DataFrame) -> Any:
        return self.function(table)


def parse_selector(by: str | UserScore) -> Selector:
    if callable(by):
        return UserSelector(by, selector_name(by))
    try:
        selector = named_selector(by)
    except ValueError as error:
        raise InputError(f"{error}.") from None
    if selector is None and ":" not in by:
        raise InputError(
            f'there is no selector "{by}". Choose {", ".join(NAMES)} or module:function.'
        )
    return selector or UserSelector(imported("selector", by), by)


def selector_name(by: str | UserScore) -> str:
    if isinstance(by, str):
        return by
    if isinstance(by, NamedScore):
        return by.name
    if isinstance(by, partial):
        return selector_name(by.func)
    name = getattr(by, "__name__", "function")
    return f"{by.__module__}:{name}" if name.isidentifier() else "own"


@dataclass(frozen=True)
class UserSelector(Selector):
    """A function that scores the rows of all the learners' classifiers on all m rows at once."""

    function: UserScore
    name: str

    def leaders(self, results: Results, learners: Sequence[AnyLearner]) -> dict[str, Leader | None]:
        assert isinstance(results, Collector)
        parts = [part for each in learners for part in results.without_test_columns(each.name)]
        if not parts:
            return {}
        table = _with_folds(pa.concat_tables(parts).to_pandas(), results)
        scores, leaders = self._scores(table), {}
        for learner, places in table.groupby("learner", sort=False).indices.items():
            rows = np.asarray(places)
            unscored = np.isnan(scores[rows])
            if unscored.any() and not unscored.all() and not results.absent:
                raise InputError(
                    f"the selector {self.name} gave NaN for {learner} cell "
                    f"{table['cell'].iloc[rows[unscored][0]]}. To rule a cell out, give it inf."
                )
            sizes, cells = (table[column].to_numpy()[rows] for column in ("size", "cell"))
            leaders[str(learner)] = leader_of(scores[rows], sizes, cells)
        return leaders

    def _scores(self, table: pd.DataFrame) -> FloatArray:
        try:
            given = self.function(table.copy())
            if isinstance(given, pd.Series) and given.index.sort_values().equals(table.index):
                given = given.sort_index()
            scores = np.asarray(given, np.float64)
        except Exception as error:
            raise InputError(
                f"the selector {self.name} failed with {type(error).__name__}: {error}. It gets "
                "one row for each cell, with cv_errors and without the test columns."
            ) from error
        if scores.shape != (len(table),):
            raise InputError(
                f"the selector {self.name} gave {scores.size:,} scores for {len(table):,} rows."
            )
        return scores


def _with_folds(table: pd.DataFrame, results: Collector) -> pd.DataFrame:
    """With `cv_errors_F` and `cv_rows_F`: each cell's errors on fold F, and that fold's rows."""
    read = ["learner", "cell", "fold", "m", "valid_errors"]
    tasks = [t for name in table["learner"].unique() for t in results.tasks(name, folds=True)]
    if not (parts := [shard.table(read) for shard in results.shards(tasks)]):
        return table
    on_folds = pa.concat_tables(parts).to_pandas()
    on_folds = on_folds.assign(errors=on_folds["valid_errors"], rows=table["m"][0] - on_folds["m"])
    by_cell = on_folds.pivot(index=["learner", "cell"], columns="fold", values=["errors", "rows"])
    by_cell.columns = by_cell.columns.map("cv_{0[0]}_{0[1]}".format)
    return table.join(by_cell, on=["learner", "cell"])
