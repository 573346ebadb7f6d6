"""How many of training's rows lay in each band of a column, or of the score. No row is kept."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.record import Record
from scmlearn.basics.wording import written
from scmlearn.data.rows import RawRows, category_code
from scmlearn.fitted import Fitted
from scmlearn.forms import RiskCard
from scmlearn.forms.round_cuts import Gap
from scmlearn.measures.stability import chance_of_shift, stability_index

MOST_BANDS = 10  # of numbers
MOST_CATEGORIES = 30
ROWS_IN_A_BAND = 10  # a rarer category is not named, and fewer rows get fewer bands

Count = Annotated[int, Field(ge=0, le=2**48)]
Places = NDArray[np.uint8 | np.intp]


class Bands(Record, ABC):
    """Its last band has the missing numbers, or the categories that it does not name."""

    rows: tuple[Count, ...]

    @abstractmethod
    def names(self) -> list[str]: ...

    @abstractmethod
    def places(self, values: FloatArray) -> Places:
        """Each value's band."""

    def count(self, places: Places) -> IntArray:
        return np.bincount(places, minlength=len(self.names()))

    def filled(self, values: FloatArray) -> Self:
        return self.model_copy(update={"rows": tuple(self.count(self.places(values)).tolist())})

    @model_validator(mode="after")
    def _has_a_count_for_each_band(self) -> Self:
        if len(self.rows) != len(self.names()):
            raise ValueError("rows must have a count for each band")
        return self


class Ranges(Bands):
    """A value on a cut is in the band below it."""

    type: Literal["numeric"] = "numeric"
    cuts: tuple[float, ...]

    @classmethod
    def at(cls, cuts: tuple[float, ...], values: FloatArray) -> Self:
        return cls(cuts=cuts, rows=(0,) * (len(cuts) + 2)).filled(values)

    @classmethod
    def of(cls, values: FloatArray) -> Self:
        bands = min(MOST_BANDS, len(values) // ROWS_IN_A_BAND)
        return cls.at(round_quantiles(values, bands), values)

    def names(self) -> list[str]:
        return [*range_names(self.cuts), written(None)]

    def places(self, values: FloatArray) -> Places:
        """For a few cuts, comparing with each is several times as quick as a binary search."""
        values = np.ascontiguousarray(values)
        places = np.zeros(len(values), np.min_scalar_type(len(self.rows)))
        for cut in self.cuts:
            places += values > cut
        places[np.isnan(values)] = len(self.cuts) + 1
        return places

    @model_validator(mode="after")
    def _cuts_rise(self) -> Self:
        if any(low >= high for low, high in pairwise(self.cuts)):
            raise ValueError("cuts must rise")
        return self


class Categories(Bands):
    type: Literal["categorical"] = "categorical"
    categories: tuple[str, ...] = Field(max_length=MOST_CATEGORIES)

    @classmethod
    def of(cls, rows: RawRows, column: str) -> Self:
        codes, counts = np.unique(rows.column(column), return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]
        named = sorted(rows.texts[codes[i]] for i in commonest if counts[i] >= ROWS_IN_A_BAND)
        return cls(categories=tuple(named), rows=(0,) * (len(named) + 1)).filled(
            rows.column(column)
        )

    def names(self) -> list[str]:
        return [*map(written, self.categories), "(any other)"]

    def places(self, values: FloatArray) -> Places:
        values = np.ascontiguousarray(values)
        places = np.full(len(values), len(self.categories), np.uint8)
        for place, name in enumerate(self.categories):
            places -= (values == category_code(name)) * np.uint8(len(self.categories) - place)
        return places


class Shares(Record):
    columns: dict[str, Annotated[Ranges | Categories, Field(discriminator="type")]]  # those in use
    score: Ranges  # of `scores_of`

    @classmethod
    def of(cls, rows: RawRows, fitted: Fitted) -> Self:
        """`rows` has just the columns that the model uses."""
        columns = {
            name: Categories.of(rows, name) if is_text else Ranges.of(rows.column(name))
            for name, is_text in zip(rows.names, rows.categorical, strict=True)
        }
        scores = scores_of(fitted, rows)
        if isinstance(fitted.form, RiskCard) and fitted.form.tiers:
            score = Ranges.at(tuple(start - 1.0 for start in fitted.form.tiers), scores)
        elif has_one_score(fitted):
            score = Ranges.of(scores)
        else:
            score = Ranges.at(tuple(map(float, range(fitted.classes - 1))), scores)
        return cls(columns=columns, score=score)


def has_one_score(fitted: Fitted) -> bool:
    names = tuple(fitted.form.columns)
    no_rows = RawRows(names, (False,) * len(names), np.empty((0, len(names))), {})
    return fitted.classes == 2 and fitted.score(no_rows) is not None


def scores_of(fitted: Fitted, rows: RawRows) -> FloatArray:
    """The score, or the predicted class's code where there is not just one score."""
    scores = fitted.score(rows) if fitted.classes == 2 else None
    return fitted.predict(rows).astype(np.float64) if scores is None else scores


def round_quantiles(values: FloatArray, bands: int) -> tuple[float, ...]:
    """Round cuts that divide the numbers about evenly. Each has a value on both of its sides."""
    ordered = np.sort(values[~np.isnan(values)])
    starts = np.flatnonzero(ordered[1:] > ordered[:-1]) + 1
    if not len(starts):
        return ()
    cuts, slack = set(), len(ordered) // 100
    for band in range(1, bands):
        start = int(starts[abs(bands * starts - band * len(ordered)).argmin()])
        reach = min(slack, start - 1, len(ordered) - start - 1)
        cuts.add(Gap(ordered[start - 1 - reach], ordered[start + reach]).roundest())
    return tuple(sorted(cuts))


def range_names(cuts: tuple[float, ...]) -> list[str]:
    if not cuts:
        return ["any number"]
    inner = (f"over {written(low)}, up to {written(high)}" for low, high in pairwise(cuts))
    return [f"{written(cuts[0])} or less", *inner, f"over {written(cuts[-1])}"]


@dataclass(frozen=True)
class Shift:
    """Training's bands, and the new rows in each. There must be some."""

    bands: Bands
    new: IntArray

    @property
    def psi(self) -> float:
        return stability_index(np.array(self.bands.rows), self.new)

    def exceeds(self, psi: float, level: float) -> bool:
        """Whether it is this large, and beyond chance at this level."""
        return self.psi >= psi and chance_of_shift(np.array(self.bands.rows), self.new) < level

    def shares(self) -> tuple[FloatArray, FloatArray]:
        return np.divide(self.bands.rows, sum(self.bands.rows)), self.new / self.new.sum()

    def gain(self) -> str:
        """The band whose share has grown most, in words."""
        trained, new = self.shares()
        band = int((new - trained).argmax())
        name = self.bands.names()[band]
        return f"{new[band]:.1%} of the rows are {name}, against {trained[band]:.1%} in training"
