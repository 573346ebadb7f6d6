"""Scaling, filling and category lists. They are declared, or fitted on the reference rows."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray, sorted_numbers
from scmlearn.basics.record import Record
from scmlearn.basics.wording import nearest_name
from scmlearn.data.rows import RawRows, category_code

Scaling = Literal["reference", "declared", "none", "train"]

# Far beyond any real value, and small enough that its fourth power is finite.
LARGEST_SCALED = 1e50


class NumericFeature(Record):
    """A value x becomes (x − low) / span. A missing one is first replaced by `fill`."""

    name: str
    type: Literal["numeric"] = "numeric"
    low: float
    span: float = Field(gt=0)
    fill: float


class CategoricalFeature(Record):
    """`categories` are those that rules may name, in sorted order. Others are still accepted."""

    name: str
    type: Literal["categorical"] = "categorical"
    categories: tuple[str, ...]


Feature = Annotated[NumericFeature | CategoricalFeature, Field(discriminator="type")]


@dataclass(frozen=True)
class Indicator:
    """One coordinate of a row's vector: a numeric column, or "this column is that category"."""

    column: int
    category: str | None


class Preprocessing(Record):
    features: tuple[Feature, ...]

    @classmethod
    def of_bits(cls, names: Iterable[str]) -> Self:
        """For columns of 0s and 1s, which need no scaling."""
        features = (NumericFeature(name=n, low=0, span=1, fill=0) for n in sorted(set(names)))
        return cls(features=tuple(features))

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def categorical(self) -> BoolArray:
        return np.array([f.type == "categorical" for f in self.features], np.bool_)

    def scale(self, values: FloatArray) -> FloatArray:
        """Map raw values[row, column] to about [0, 1]. Category codes pass through."""
        fits = [
            (f.low, f.span, f.fill) if f.type == "numeric" else (0, 1, 0) for f in self.features
        ]
        low, span, fill = np.reshape(fits, (-1, 3)).T
        scaled = np.array(values, np.float64, order="C")  # distances read a row at a time
        np.copyto(scaled, fill, where=np.isnan(scaled))
        with np.errstate(over="ignore"):
            scaled -= low
            scaled /= span
        return np.clip(scaled, -LARGEST_SCALED, LARGEST_SCALED, out=scaled)

    def scaled(self, rows: RawRows) -> FloatArray:
        """`scale`, for rows that may have other columns too."""
        return self.scale(rows.only(self.names).values)

    def coordinates(self) -> list[Indicator]:
        return [
            Indicator(column, category)
            for column, feature in enumerate(self.features)
            for category in (feature.categories if feature.type == "categorical" else [None])
        ]

    def vectors(self, scaled: FloatArray) -> FloatArray:
        """vectors[coordinate, row], with an indicator for each known category."""
        coordinates = self.coordinates()
        vectors = np.empty((len(coordinates), len(scaled)))
        for vector, place in zip(vectors, coordinates, strict=True):
            column = scaled[:, place.column]
            vector[:] = (
                column if place.category is None else column == category_code(place.category)
            )
        return vectors


@dataclass(frozen=True)
class Declarations:
    """What the user states about the columns before any row is seen."""

    scaling: Scaling = "reference"
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    categories: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def check(self, rows: RawRows) -> None:
        """Raise ValueError if they do not fit these columns."""
        texts = _categorical_names(rows)
        numeric = [name for name in rows.names if name not in texts]
        for name, (low, high) in self.ranges.items():
            if name not in numeric:
                like = "" if name in texts else nearest_name(name, numeric)
                raise ValueError(f'ranges names "{name}", which is not a numeric feature{like}')
            if not -1e100 <= low <= high <= 1e100:
                raise ValueError(f'ranges gives "{name}" {low} to {high}. Write [lowest, highest]')
        if unknown := sorted(set(self.categories) - texts):
            raise ValueError(f'categories names "{unknown[0]}", which is not a categorical feature')
        undeclared = [name for name in numeric if name not in self.ranges]
        if self.scaling == "declared" and undeclared:
            listed = ", ".join(undeclared[:10]) + (", …" if len(undeclared) > 10 else "")
            raise ValueError(f'with scaling "declared", ranges must give a range for {listed}')

    def needs_reference(self, rows: RawRows, uses_categories: bool) -> bool:
        """Whether anything is left to be fitted."""
        return (
            self.scaling == "reference"
            or (self.scaling == "none" and bool(np.isnan(rows.values).any()))
            or (uses_categories and bool(_categorical_names(rows) - set(self.categories)))
        )

    def fit(self, reference: RawRows) -> Preprocessing:
        columns = zip(reference.names, reference.categorical, reference.values.T, strict=True)
        return Preprocessing(
            features=tuple(
                self._categorical(name, values, reference.texts)
                if is_text
                else self._numeric(name, sorted_numbers(values))
                for name, is_text, values in columns
            )
        )

    def _categorical(
        self, name: str, codes: FloatArray, texts: Mapping[float, str]
    ) -> CategoricalFeature:
        known = self.categories.get(name) or [texts[code] for code in np.unique(codes).tolist()]
        return CategoricalFeature(name=name, categories=tuple(sorted(set(known))))

    def _numeric(self, name: str, seen: FloatArray) -> NumericFeature:
        """`seen` is sorted."""
        middle = seen[(len(seen) - 1) // 2 : len(seen) // 2 + 1]
        fill = float(middle.mean()) if len(seen) else 0.0
        if name in self.ranges:
            low, high = self.ranges[name]
            fill = (low + high) / 2
        elif self.scaling == "none" or not len(seen):
            low, high = 0.0, 1.0
        else:
            low, high = float(seen[0]), float(seen[-1])
        return NumericFeature(name=name, low=low, span=high - low or 1.0, fill=fill)


def _categorical_names(rows: RawRows) -> set[str]:
    return set(itertools.compress(rows.names, rows.categorical))


def flat_in_reference(rows: RawRows, reference: IntArray, training: IntArray) -> list[str]:
    """The columns that vary in the training rows but are constant or empty in the reference."""

    def varies(values: FloatArray) -> bool:
        return bool(
            np.fmax.reduce(values, initial=-np.inf) > np.fmin.reduce(values, initial=np.inf)
        )

    columns = zip(rows.names, rows.values.T, strict=True)
    return [name for name, x in columns if not varies(x[reference]) and varies(x[training])]
