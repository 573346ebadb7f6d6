"""The table for a paper: data sets by methods, mean ± sd, the best in bold, at one size."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from tabulate import tabulate

from scmlearn.basics.wording import counted
from scmsweep.comparison.markup import for_latex, for_markdown
from scmsweep.comparison.measures import MEASURES, Measure, aim_of, measured, measures_of
from scmsweep.comparison.methods import authors_word, of_single_learners, shown_name, size_column
from scmsweep.comparison.summary import rounded
from scmsweep.configuration.checking import unknown
from scmsweep.errors import InputError
from scmsweep.text.escaping import for_terminal

Methods = Sequence[str] | Mapping[str, str]  # names, or the heading of each


@dataclass(frozen=True)
class Entry:
    text: str = "–"
    best: bool = False


@dataclass(frozen=True)
class _Style:
    layout: str  # tabulate's name for it
    escape: Callable[[str], str]
    best: str
    caption: Callable[[str], str]


_STYLES = {
    # \boldmath reaches the ± too.
    "latex": _Style("latex_raw", for_latex, r"{{\bfseries\boldmath {}}}", "% {}".format),
    "markdown": _Style("pipe", for_markdown, "**{}**", "{}\n".format),
    "text": _Style("simple", str, "* {}", lambda words: words.replace("in bold", "starred")),
}


@dataclass(frozen=True)
class PaperTable:
    caption: str
    headings: list[str]
    rows: list[tuple[str, list[Entry]]]  # a data set, or the mean, with an entry for each heading

    @classmethod
    def of(
        cls,
        results: pd.DataFrame,
        measure: str | None = None,
        methods: Methods | None = None,
        train_rows: int | None = None,
    ) -> Self:
        rows, aim = measured(results), aim_of(results)
        name = measure or aim.measure
        if name not in (known := [each for each in measures_of(rows) if rows[each].notna().any()]):
            raise InputError(unknown("measure", name, known if measure else [name]))
        rows, at_size = _at_one_size(rows, train_rows)
        headings = _headings(methods, rows, aim.rivals(rows).dropna(subset=name))
        mean, sd = _over_splits(rows, name, list(headings))
        about = MEASURES[name]
        lines = [(str(each), _entries(mean.loc[each], sd.loc[each], about)) for each in mean.index]
        if len(lines) > 1:
            lines.append(("Mean", _entries(mean.mean(skipna=False), None, about)))
        splits = rows.groupby("dataset")["repeat"].nunique()
        over = counted(int(splits.max()), "split") if splits.nunique() == 1 else "the splits"
        caption = (
            f"{about.heading[0].upper()}{about.heading[1:]}{' in %' if '%' in about.form else ''}"
            f"{at_size}: mean{' ± sd' if splits.max() > 1 else ''} over {over}, the best in bold."
        )
        if about.is_bound:
            caption = " ".join([caption, *authors_word(rows[rows["method"].isin(list(headings))])])
        return cls(caption, list(headings.values()), lines)

    def written(self, to: str) -> str:
        if to not in _STYLES:
            raise InputError(unknown("kind of table", to, _STYLES))
        style = _STYLES[to]

        def safe(text: str) -> str:
            return style.escape(for_terminal(text))

        body = [
            [
                safe(name),
                *((style.best if e.best else "{}").format(safe(e.text)) for e in row),
            ]
            for name, row in self.rows
        ]
        lines = tabulate(
            body,
            ["Data set", *map(safe, self.headings)],
            style.layout,
            disable_numparse=True,
            colalign=["left", *["right"] * len(self.headings)],
        ).splitlines()
        if to == "latex" and len(body) > 1:
            lines.insert(-3, r"\hline")  # above the mean
        return "\n".join([style.caption(self.caption), *lines])


def _at_one_size(rows: pd.DataFrame, size: int | None) -> tuple[pd.DataFrame, str]:
    """By default, the largest of the sizes that the most data sets have. Also the words for it."""
    if size is None and not size_column(rows):
        return rows, ""
    datasets = rows.groupby("train_rows")["dataset"].nunique()
    size = int(datasets.index[datasets == datasets.max()][-1]) if size is None else size
    if size not in datasets:
        raise InputError(unknown("size", str(size), map(str, datasets.index)))
    return rows[rows["train_rows"] == size], f", with {counted(size, 'training row')}"


def _headings(methods: Methods | None, rows: pd.DataFrame, rivals: pd.DataFrame) -> dict[str, str]:
    if methods is None:
        methods = list(rivals["method"][~of_single_learners(rivals["method"])].unique())
    methods = [methods] if isinstance(methods, str) else methods
    known = {shown_name(name): name for name in rows["method"].unique()}
    headings = {}
    for name in methods:
        if shown_name(name) not in known:
            raise InputError(unknown("method", name, known))
        given = methods[name] if isinstance(methods, Mapping) else shown_name(name)
        headings[known[shown_name(name)]] = given
    return headings


def _over_splits(
    rows: pd.DataFrame, measure: str, methods: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Means and sds, [data set, method]. NaN unless a method has all the splits that others do."""
    values = rows.pivot(index=["dataset", "repeat"], columns="method", values=measure)[methods]
    splits, datasets = values.dropna(how="all").groupby("dataset"), rows["dataset"].unique()
    whole = splits.count().eq(splits.size(), axis=0)
    return splits.mean().where(whole).reindex(datasets), splits.std().reindex(datasets)


def _entries(
    means: "pd.Series[float]", sds: "pd.Series[float] | None", measure: Measure
) -> list[Entry]:
    """All that tie for the best, as they are printed, are marked."""
    percent = measure.form.endswith("%")
    scale, decimals = (100, 1) if percent else (1, min(int(measure.form[-2]), 3))
    shown = pd.Series(
        rounded(np.asarray(scale * means, np.float64), measure, decimals), means.index
    )
    best, entries = shown.agg(measure.best), []
    for method, mean in shown.items():
        sd = None if sds is None else sds[str(method)]
        spread = "" if sd is None or pd.isna(sd) else f" ± {scale * sd:.{decimals}f}"
        entries.append(
            Entry() if pd.isna(mean) else Entry(f"{mean:.{decimals}f}{spread}", mean == best)
        )
    return entries
