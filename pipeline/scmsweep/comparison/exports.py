"""The summary and the differences as text, CSV, Markdown and LaTeX."""

import re
from collections.abc import Callable

import pandas as pd
from tabulate import tabulate

from scmsweep.comparison.results import Comparison
from scmsweep.comparison.summary import no_better_than_majority
from scmsweep.text.escaping import for_csv, for_terminal

_TEXT_COLUMNS = ("dataset", "method", "baseline")
# Each numeric column's heading, and how its values are written.
_NUMBERS = {
    "train_rows": ("rows", "d"),
    "error_rate": ("test error", ".2%"),
    "error_sd": ("sd", ".2%"),
    "certificate": ("certificate", ".2%"),
    "size": ("size", ".1f"),
    **{name: (name, ".2%") for name in ("sensitivity", "specificity")},
    **{f"least_{name}": (f"promised {name}", ".2%") for name in ("sensitivity", "specificity")},
    "below_goal": ("splits below goal", ".0%"),
    "cost": ("cost", ".4f"),
    "cost_bound": ("promised cost", ".4f"),
    "regret_rate": ("regret", ".2%"),
    "cpu_seconds": ("CPU s", ".2f"),
    **{name: (name, "+.2%") for name in ("difference", "low", "high")},
    **{name: (name, "d") for name in ("wins", "ties", "losses")},
}


def as_text(table: pd.DataFrame) -> str:
    return _laid_out(table, "simple")


def as_csv(table: pd.DataFrame) -> str:
    texts = {name: table[name].map(for_csv) for name in _TEXT_COLUMNS if name in table}
    return table.assign(**texts).to_csv(index=False, lineterminator="\n").rstrip("\n")


def as_markdown(table: pd.DataFrame) -> str:
    return _laid_out(table, "pipe", lambda text: re.sub(r"[\\`*_\[\]<>|&$~!]", r"\\\g<0>", text))


def as_latex(table: pd.DataFrame) -> str:
    """tabulate escapes the rest. A row's first [ or * would be read as part of the row above."""
    text = _laid_out(table, "latex").replace("|", r"\textbar{}")
    return re.sub(r"(?m)^ (?=[\[*])", " {}", text)


_FORMATS = {"csv": as_csv, "md": as_markdown, "tex": as_latex}
EXPORTS = [f"{table}.{suffix}" for table in ("summary", "differences") for suffix in _FORMATS]


def exported(comparison: Comparison) -> dict[str, bytes]:
    """The content of each of `EXPORTS`."""
    tables = comparison.summary(), comparison.differences()
    texts = (write(table) for table in tables for write in _FORMATS.values())
    return {name: f"{text}\n".encode() for name, text in zip(EXPORTS, texts, strict=True)}


def written_columns(
    table: pd.DataFrame, escape: Callable[[str], str] = str
) -> dict[str, list[str]]:
    """Each heading with its cells. A column with no numbers is left out."""
    columns = {}
    for name in table.columns:
        if name in _TEXT_COLUMNS:
            columns[name] = [escape(for_terminal(text)) for text in table[name]]
        elif name != "majority_error" and table[name].notna().any():
            heading, form = _NUMBERS[name]
            columns[heading] = ["" if pd.isna(n) else format(n, form) for n in table[name]]
        if name == "certificate" and (weak := no_better_than_majority(table)).any():
            verdicts = weak.map({True: "no", False: "yes"}).where(table[name].notna(), "")
            columns["beats majority"] = list(verdicts)
    return columns


def _laid_out(table: pd.DataFrame, style: str, escape: Callable[[str], str] = str) -> str:
    columns = written_columns(table, escape)
    sides = ["left" if name in _TEXT_COLUMNS else "right" for name in columns]
    return tabulate(
        columns, "keys", style, disable_numparse=True, colalign=sides if len(table) else None
    )
