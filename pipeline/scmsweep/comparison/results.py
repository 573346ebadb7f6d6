"""A comparison's folder, opened for reading."""

from dataclasses import dataclass, field

import pandas as pd
import pyarrow as pa

from scmsweep.comparison.differences import paired_differences
from scmsweep.comparison.summary import summarise
from scmsweep.errors import IncompleteRunError, InputError
from scmsweep.storage.documents import load_document
from scmsweep.storage.folder import Folder, Location
from scmsweep.storage.sealing import read_table

INDEX, RESULTS = "comparison.json", "results.parquet"


@dataclass(frozen=True, eq=False)
class Comparison:
    """`results` has one row for each data set, size, repeat, learner and selector."""

    path: str
    results: pd.DataFrame = field(repr=False)

    def summary(self) -> pd.DataFrame:
        """Each method's rounded means over the splits. The data set "(all)" is their mean.

        The columns are dataset, method, error_rate, error_sd, certificate, size, regret_rate,
        cpu_seconds and majority_error. Rates are fractions, and NaN where a method has none. With
        learning curves, train_rows follows dataset, here and in `differences`.
        """
        return summarise(self.results)

    def differences(self, baseline: str | None = None) -> pd.DataFrame:
        """A method's test error rate less a baseline's, so that below zero the method is better.

        `low` and `high` are a 95% interval, or NaN with one repeat or a fixed test table. `wins`,
        `ties` and `losses` count splits. Each selector is set against CV, and the overall winners
        against the baselines, unless `baseline` names one method to set all the others against.
        """
        return paired_differences(self.results, baseline)


def is_comparison(folder: Folder) -> bool:
    return folder.read(INDEX) is not None


def open_comparison(path: Location) -> Comparison:
    """Open a finished comparison's folder, or its URI. This needs no Ray and no input file."""
    folder = Folder(path)
    if (index := folder.read(INDEX)) is None:
        raise InputError(f"{folder.shown} is not a comparison's folder: it has no {INDEX}.")
    load_document(index, f"{INDEX} in {folder.shown}")  # refuses a newer format
    try:
        return Comparison(folder.shown, read_table(folder.read(RESULTS) or b"").to_pandas())
    except (pa.ArrowException, OSError):
        raise IncompleteRunError(
            f"{folder.shown} is incomplete: {RESULTS} is missing or damaged. Run the same "
            "`scmsweep compare` command to finish it."
        ) from None
