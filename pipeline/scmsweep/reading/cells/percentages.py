"""A model that read 32.3% as 32.3, given a table that holds 0.323 for it."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal, DecimalException

import numpy as np
from numpy.typing import NDArray

from scmsweep.reading.cells.text import as_text, matches
from scmsweep.reading.formats.records import text_array
from scmsweep.reading.options import DecimalMark
from scmsweep.reading.table import Column
from scmsweep.text.phrases import quoted


def as_shown(column: Column, mark: DecimalMark) -> Column:
    """With 32.3% where a sheet shows that. Moving the decimal mark rounds nothing."""
    if not (shown := column.declared.percent_lines):
        return column
    lines = zip(as_text(column.cells).to_pylist(), column.lines.tolist(), strict=True)
    cells = [_as_percentage(cell, mark) if line in shown else cell for cell, line in lines]
    return replace(column, cells=text_array(cells))


def _as_percentage(cell: str, mark: DecimalMark) -> str:
    """A number that is stored as text counts too. Any other text stays as it is."""
    try:
        number = Decimal(cell.replace(",", ".")).scaleb(2)
    except DecimalException:
        return cell
    return f"{number:e}%".replace(".", mark) if number.is_finite() else cell


def about_fractions(column: Column, values: NDArray[np.float64]) -> Iterator[str]:
    """Nothing tells the fraction 0.323 from a percentage that has lost its sign."""
    sizes = np.abs(values[~np.isnan(values)])
    if 0 < sizes.max(initial=0) <= 1 and not matches(as_text(column.cells), "%").any():
        yield (
            f"Training read {quoted(column.name)} as percentages, with 50 for 50%, and here it has "
            "no sign and no value above 1. If it holds fractions, the predictions are wrong: "
            "multiply it by 100."
        )
