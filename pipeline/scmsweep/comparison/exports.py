"""A comparison's tables as text, CSV, Markdown and LaTeX."""

from collections.abc import Callable

import pandas as pd
from tabulate import tabulate

from scmsweep.comparison.markup import for_latex, for_markdown
from scmsweep.comparison.measures import MEASURES, Measure
from scmsweep.comparison.methods import authors_word, shown_name
from scmsweep.comparison.results import Comparison
from scmsweep.comparison.summary import majority_column, no_better_than_majority
from scmsweep.text.escaping import for_csv, for_terminal

_TEXT_COLUMNS = ("dataset", "method", "baseline")
_DIFFERENCES = ("difference", "low", "high")
_NUMBERS = MEASURES | {
    "train_rows": Measure("rows", "d"),
    "error_sd": Measure("sd", ".2%"),
    **{name: Measure(name, "d") for name in ("splits", "wins", "ties", "losses")},
}


def as_text(table: pd.DataFrame) -> str:
    return _laid_out(table, "simple")


def as_csv(table: pd.DataFrame) -> str:
    texts = {name: table[name].map(for_csv) for name in _TEXT_COLUMNS if name in table}
    return table.assign(**texts).to_csv(index=False, lineterminator="\n").rstrip("\n")


def as_markdown(table: pd.DataFrame) -> str:
    return _laid_out(table, "pipe", for_markdown)


def as_latex(table: pd.DataFrame) -> str:
    return _laid_out(table, "latex_raw", for_latex)


_FORMATS = {"csv": as_csv, "md": as_markdown, "tex": as_latex}
_PAPER_TABLES = {"table.tex": "latex", "table.md": "markdown"}
EXPORTS = [
    *(f"{table}.{suffix}" for table in ("summary", "differences") for suffix in _FORMATS),
    *_PAPER_TABLES,
]


def exported(comparison: Comparison) -> dict[str, bytes]:
    """The content of each of `EXPORTS`."""
    tables = comparison.summary(), comparison.differences()
    texts = [write(table) for table in tables for write in _FORMATS.values()]
    texts += [comparison.table(to=to) for to in _PAPER_TABLES.values()]
    files = dict(zip(EXPORTS, texts, strict=True))
    for sentence in authors_word(comparison.results):
        files["summary.md"] += f"\n\n{for_markdown(sentence)}"
        files["summary.tex"] += f"\n% {sentence}"
    return {name: f"{text}\n".encode() for name, text in files.items()}


def written_columns(table: pd.DataFrame) -> dict[str, list[str]]:
    """Each heading with its cells. A column with no numbers is left out."""
    loss = MEASURES[next(iter(table.get("measure", [])), "error_rate")]
    numbers = _NUMBERS | {name: Measure(name, f"+{loss.form}") for name in _DIFFERENCES}

    def written(name: str) -> dict[str, list[str]]:
        form = numbers[name].form
        return {numbers[name].heading: ["" if pd.isna(n) else format(n, form) for n in table[name]]}

    columns = {}
    for name in table.columns:
        if name in _TEXT_COLUMNS:
            columns[name] = [for_terminal(shown_name(text)) for text in table[name]]
        elif name in numbers and not name.startswith("majority") and table[name].notna().any():
            columns |= written(name)
        if name == "certificate" and (weak := no_better_than_majority(table)).any():
            verdicts = weak.map({True: "no", False: "yes"}).where(table[name].notna(), "")
            columns |= {"beats majority": list(verdicts)} | written(majority_column(table))
    return columns


def _laid_out(table: pd.DataFrame, style: str, escape: Callable[[str], str] = str) -> str:
    columns = {name: list(map(escape, cells)) for name, cells in written_columns(table).items()}
    sides = ["left" if name in _TEXT_COLUMNS else "right" for name in columns]
    return tabulate(
        columns, "keys", style, disable_numparse=True, colalign=sides if len(table) else None
    )
