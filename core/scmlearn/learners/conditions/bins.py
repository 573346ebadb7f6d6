"""Each column's values as a few small codes, on which a search can count quickly."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scmlearn.basics.arrays import FloatArray, IntArray, sorted_numbers, spans
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import RawRows
from scmlearn.forms.conditions import Condition
from scmlearn.forms.round_cuts import Gap

MOST_BINS = 255  # in a column, beside its spare one
_MOST_COMPARED, _ROWS_AT_ONCE = 128, 8192


@dataclass(frozen=True)
class Bins:
    """A numeric column's bins rise, and end at its quantiles. A category is a bin of its own.

    Each column has one spare bin after those. It takes the missing numbers, or the categories
    that no condition may name: those that the preprocessing does not list, and the rarest of many.
    """

    rows: RawRows
    codes: NDArray[np.uint8]  # [column, row]
    spare: IntArray  # [column]: the spare bin's code, which is also the number of the others
    tops: tuple[FloatArray, ...]  # [column][bin]: the greatest number in it, or its category's code

    @classmethod
    def of(cls, rows: RawRows, preprocessing: Preprocessing, quantiles: int = 32) -> Self:
        codes, tops = np.empty(rows.values.shape[::-1], np.uint8), []
        for column, feature in enumerate(preprocessing.features):
            values = np.ascontiguousarray(rows.values[:, column])  # it is read many times
            if feature.type == "numeric":
                top = _quantile_tops(values, quantiles)
                codes[column] = _places(top, values)
            else:
                seen, counts = np.unique(values, return_counts=True)
                listed = set(feature.categories)
                counts *= [rows.texts[code] in listed for code in seen.tolist()]
                kept = np.argsort(-counts, kind="stable")[: min(MOST_BINS, (counts > 0).sum())]
                top, bin_of = seen[kept], np.full(len(seen), len(kept))
                bin_of[kept] = range(len(kept))
                codes[column] = bin_of[_places(seen, values)]
            tops.append(top)
        return cls(rows, codes, np.array([len(top) for top in tops], np.int64), tuple(tops))

    def gap_above(self, column: int, code: int) -> Gap:
        """Between this bin of a numeric column and the next."""
        above = self.rows.values[self.codes[column] == code + 1, column]
        return Gap(float(self.tops[column][code]), float(above.min()))

    def among(self, column: int, codes: Iterable[int]) -> Condition:
        """The condition that a categorical column is in one of these bins. None may be spare."""
        names = sorted(self.rows.texts[self.tops[column][code]] for code in codes)
        return Condition(column=self.rows.names[column], test="in", categories=tuple(names))


def _places(tops: FloatArray, values: FloatArray) -> IntArray:
    """`np.searchsorted`. To compare with each of a few tops is faster, as it has no branches."""
    if len(tops) > _MOST_COMPARED:
        return np.searchsorted(tops, values)
    places = np.full(len(values), len(tops), np.uint8)
    for span in spans(len(values), _ROWS_AT_ONCE):
        places[span] -= (values[span] <= tops[:, None]).view(np.uint8).sum(0, np.uint8)
    return places


def _quantile_tops(values: FloatArray, quantiles: int) -> FloatArray:
    """A value that fills a quantile by itself, such as a sentinel, gets a bin to itself."""
    ordered = sorted_numbers(values)
    distinct = ordered[np.append(ordered[1:] != ordered[:-1], True)[: len(ordered)]]
    if len(distinct) <= quantiles:
        return np.asarray(distinct)
    tops = ordered[np.arange(1, quantiles + 1) * len(ordered) // quantiles - 1]
    starts, stops = np.searchsorted(ordered, tops), np.searchsorted(ordered, tops, "right")
    heavy = (starts > 0) & (stops - starts > max(len(ordered) / quantiles, 1))
    # Quantiles that one value wastes go to the distinct values, so that a thin tail is cut too.
    wasted = quantiles - len(np.unique(tops))
    spread = distinct[np.arange(1, wasted + 1) * len(distinct) // (wasted + 1)]
    return np.unique(np.concatenate([tops, ordered[starts[heavy] - 1], spread]))
