"""The lead of a comparison's page: the best method, the runner-up and the margin between them."""

from dataclasses import dataclass

import pandas as pd

from scmsweep.comparison.measures import MEASURES, Measure, aim_of
from scmsweep.comparison.methods import shown_name
from scmsweep.comparison.results import Comparison
from scmsweep.comparison.summary import majority_column, no_better_than_majority


@dataclass(frozen=True)
class RunnerUp:
    method: str
    value: str
    margin: str
    interval: str | None  # of the margin, where the paired differences give one


@dataclass(frozen=True)
class Best:
    """The methods that share the best mean, as it is printed."""

    measure: Measure
    methods: list[str]
    value: str
    next: RunnerUp | None
    majority: str | None  # the error of the commonest class, if a certificate does not beat it

    @property
    def superlative(self) -> str:
        return "lowest" if self.measure.best == "min" else "highest"


def best_of(means: pd.DataFrame, name: str, comparison: Comparison) -> Best | None:
    """`means` are rows of the summary for one data set and size. None if none has this measure."""
    measure = MEASURES[name]
    ranked = means.dropna(subset=name)
    ranked = ranked.sort_values(name, ascending=measure.best == "min", kind="stable")
    if ranked.empty:
        return None
    first = ranked.iloc[0]
    tied, behind = ranked[ranked[name] == first[name]], ranked[ranked[name] != first[name]]
    runner_up = None
    if len(behind):
        second = behind.iloc[0]
        paired = name == aim_of(comparison.results).measure
        runner_up = RunnerUp(
            shown_name(second["method"]),
            format(second[name], measure.form),
            _margin(measure, abs(second[name] - first[name])),
            _interval(comparison, first, second["method"], measure) if paired else None,
        )
    weak = name == "certificate" and no_better_than_majority(tied).any()
    return Best(
        measure,
        list(map(shown_name, tied["method"])),
        format(first[name], measure.form),
        runner_up,
        f"{first[majority_column(tied)]:.2%}" if weak else None,
    )


def _interval(
    comparison: Comparison, first: "pd.Series[str]", second: str, measure: Measure
) -> str | None:
    pairs = comparison.differences(first["method"])
    for key in pairs.columns.intersection(["dataset", "train_rows"]):
        pairs = pairs[pairs[key] == first[key]]
    ends = pairs[pairs["method"] == second][["low", "high"]].dropna()
    return _margin(measure, *ends.iloc[0]) if len(ends) else None


def _margin(measure: Measure, *ends: float) -> str:
    """A difference of percentages is in points."""
    words = " to ".join(format(end, measure.form) for end in ends).replace("-", "−")
    return f"{words.replace('%', '')} points" if "%" in words else words
