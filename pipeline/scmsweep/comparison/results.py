"""A comparison's results: their file, and what can be asked of them."""

import json
from dataclasses import dataclass, field
from typing import Self

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from scmsweep.comparison.differences import paired_differences
from scmsweep.comparison.paper_table import Methods, PaperTable
from scmsweep.comparison.summary import summarise
from scmsweep.errors import IncompleteRunError, InputError
from scmsweep.storage.documents import load_document
from scmsweep.storage.folder import Folder, Location
from scmsweep.storage.sealing import read_table

INDEX, RESULTS = "comparison.json", "results.parquet"
_WARNINGS = b"scmsweep.warnings"
Warnings = dict[str, list[str]]  # by data set


@dataclass(frozen=True, eq=False)
class Comparison:
    """The results of a comparison. Get one from `compare` or `open_comparison`.

    A *method* is a learner with the selector that chose among its classifiers, written
    "learner/selector", or else a baseline. The learner "best" is the winner among all learners.

    Attributes
    ----------
    path : str
        The comparison's folder.
    results : DataFrame
        One row for each data set, size, repeat, learner and selector. Its `command` repeats
        that row alone.
    warnings : dict of lists of str
        By data set: why its figures may mislead, and what had to be left out.
    """

    path: str
    results: pd.DataFrame = field(repr=False)
    warnings: Warnings = field(default_factory=dict, repr=False)

    def summary(self) -> pd.DataFrame:
        """Each method's rounded means over the splits. The data set "(all)" is their mean.

        Returns
        -------
        DataFrame
            Its columns include dataset, method, error_rate, error_sd, certificate, size,
            regret_rate, cpu_seconds, score, score_gap and score_exceeded. Rates are fractions, and
            NaN where a method has none. With learning curves, train_rows follows dataset.
        """
        return summarise(self.results)

    def differences(self, baseline: str | None = None) -> pd.DataFrame:
        """A method's test error rate less a baseline's, so that below zero the method is better.

        With a goal they are about the goal's loss, which the column `measure` names.

        Parameters
        ----------
        baseline : str, optional
            One method to set all the others against. By default each selector is set against CV,
            and the overall winners against the baselines.

        Returns
        -------
        DataFrame
            `low` and `high` are a 95% interval, or NaN with one repeat or a fixed test table.
            `wins`, `ties` and `losses` count splits.
        """
        return paired_differences(self.results, baseline)

    def table(
        self,
        measure: str | None = None,
        *,
        methods: Methods | None = None,
        train_rows: int | None = None,
        to: str = "latex",
    ) -> str:
        """The table for a paper: data sets by methods, mean ± sd, and the best in bold.

        Parameters
        ----------
        measure : str, optional
            A column of the summary, such as "certificate". By default the test error, or what a
            goal is about.
        methods : list of str, or dict, optional
            The table's columns, or a heading for each. By default each selector's overall winner,
            and the baselines.
        train_rows : int, optional
            The size on the learning curves. By default the largest that the most data sets have.
        to : {"latex", "markdown", "text"}, default="latex"
            The LaTeX is one `tabular`, which needs no package.
        """
        return PaperTable.of(self.results, measure, methods, train_rows).written(to)


@dataclass(frozen=True)
class StoredResults:
    """The content of results.parquet."""

    table: pa.Table
    warnings: Warnings

    @classmethod
    def read(cls, folder: Folder, name: str = RESULTS) -> Self | None:
        """None if the file is missing or damaged."""
        try:
            table = read_table(folder.read(name) or b"")
            warnings = json.loads((table.schema.metadata or {}).get(_WARNINGS, "{}"))
        except (pa.ArrowException, OSError, ValueError):
            return None
        return cls(table.replace_schema_metadata(), warnings)

    def encoded(self) -> bytes:
        sink = pa.BufferOutputStream()
        notes = {_WARNINGS: json.dumps(self.warnings)}
        pq.write_table(self.table.replace_schema_metadata(notes), sink)
        return bytes(sink.getvalue())

    def opened(self, folder: Folder) -> Comparison:
        return Comparison(folder.shown, self.table.to_pandas(), self.warnings)


def is_comparison(folder: Folder) -> bool:
    return folder.read(INDEX) is not None


def open_comparison(path: Location) -> Comparison:
    """Open a finished comparison. This needs no Ray, no input file and none of the user's code.

    Parameters
    ----------
    path : str or path
        The comparison's folder, or its URI.

    Returns
    -------
    Comparison
        All that the folder holds, whichever commands added it.

    Raises
    ------
    IncompleteRunError
        If the latest command did not finish.
    """
    folder = Folder(path)
    if (index := folder.read(INDEX)) is None:
        raise InputError(f"{folder.shown} is not a comparison's folder: it has no {INDEX}.")
    load_document(index, f"{INDEX} in {folder.shown}")  # refuses a newer format
    if (stored := StoredResults.read(folder)) is None:
        raise IncompleteRunError(
            f"{folder.shown} is incomplete: {RESULTS} is missing or damaged. Run the same "
            "`scmsweep compare` command to finish it."
        )
    return stored.opened(folder)
