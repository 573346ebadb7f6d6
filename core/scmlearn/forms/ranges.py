"""Count the values that lie outside their column's declared range, as a wrong unit puts them."""

from collections import Counter
from collections.abc import Callable
from typing import Self

import numpy as np

from scmlearn.basics.wording import counted, written
from scmlearn.data.rows import RawRows
from scmlearn.forms.legend import Legend


class RangeCheck:
    """Counts over the batches of one table. A missing value and a code are never outside."""

    def __init__(self, legend: Legend) -> None:
        self._legend, self._rows = legend, 0
        self.outside = Counter[str]()  # rows, by column
        self._examples: dict[str, float] = {}

    def add(self, rows: RawRows) -> Self:
        self._rows += len(rows)
        for name, about in self._legend.columns.items():
            if about.range:
                values, (low, high) = rows.column(name), about.range
                beyond = values[(values < low) | (values > high)]
                if len(beyond := beyond[~np.isin(beyond, list(about.codes))]):
                    self.outside[name] += len(beyond)
                    self._examples.setdefault(name, float(beyond[0]))
        return self

    def notices(self, quoted: Callable[[str], str] = '"{}"'.format) -> list[str]:
        return [
            f"{quoted(name)} is outside its declared range, {self._legend[name].range_words}, in "
            f"{count:,} of {counted(self._rows, 'row')}, such as {written(self._examples[name])}. "
            "Check its unit and its codes."
            for name, count in self.outside.items()
        ]
