"""The coordinates that a scorecard may use, and what the reference rows say about each.

Nothing here sees a training row, so none of it is paid for.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, sum_down
from scmlearn.data.preprocessing import Indicator, Preprocessing
from scmlearn.learners.scorecard.card import Term, unscaled

POINTS_PER_DEVIATION = 10.0
TRIMMED = 20  # one reference value in this many, at each end, is pulled in to its neighbour
TRIMMED_RANGE = 3.3  # what that leaves of a normal column's range, in standard deviations
SMALLEST_DEVIATION = 1e-100  # with less, points could overflow

# A scorecard's message, but for its threshold: (coordinate, weight) pairs, in rising coordinate.
Weights = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Offer:
    preprocessing: Preprocessing
    places: Sequence[Indicator]
    values: FloatArray  # [coordinate, reference row], in the user's units, with outliers pulled in
    signs: FloatArray  # [reference row]: +1 if positive, −1 if negative, 0 if not to be used
    mean: FloatArray
    deviation: FloatArray
    varies: BoolArray

    @classmethod
    def from_reference(cls, x: FloatArray, signs: FloatArray, preprocessing: Preprocessing) -> Self:
        places = _places(preprocessing)
        values = np.array([unscaled(x, place, preprocessing) for place in places])
        values = _trimmed(values.reshape(len(places), len(x)))
        mean = _mean(values)
        deviation = _deviation(values, mean)
        varies = deviation > SMALLEST_DEVIATION
        features = [preprocessing.features[place.column] for place in places]
        span = np.array([f.span if f.type == "numeric" else 1.0 for f in features])
        deviation = np.where(varies, deviation, np.maximum(span / 2, SMALLEST_DEVIATION))
        return cls(preprocessing, places, values, signs, mean, deviation, varies)

    def standard(self, coordinate: int, values: FloatArray) -> FloatArray:
        """Values in deviations from the mean, as the rounded points have it."""
        scale = float(self._unit(coordinate)) / POINTS_PER_DEVIATION
        return np.asarray((values - self.mean[coordinate]) * scale)

    def correlations(self) -> FloatArray:
        """Each coordinate's correlation with the reference labels."""
        return correlations(
            (self.values - self.mean[:, None]) / self.deviation[:, None], self.signs
        )

    def terms(self, weights: Weights) -> tuple[Term, ...]:
        """A lone column gets one point a unit, so that its threshold is in its own units."""
        return tuple(
            Term(
                column=self.preprocessing.features[self.places[coordinate].column].name,
                category=self.places[coordinate].category,
                weight=weight,
                points=float(weight * (self._unit(coordinate) if len(weights) > 1 else 1)),
            )
            for coordinate, weight in weights
        )

    def _unit(self, coordinate: int) -> Decimal:
        """The points that a weight of 1 gives to each of the user's units, to two digits."""
        return Decimal(f"{POINTS_PER_DEVIATION / self.deviation[coordinate]:.2g}")


def correlations(values: FloatArray, signs: FloatArray) -> FloatArray:
    """Of each of values[coordinate, row] with the signs. It is 0 where either is constant."""
    values, labels = values - _mean(values)[:, None], signs - _mean(signs[None])[:, None]
    spread = np.sqrt(_mean(values**2) * _mean(labels**2))
    return _mean(values * labels) / np.where(spread > 0, spread, np.inf)


def _places(preprocessing: Preprocessing) -> list[Indicator]:
    """The first of a column's two categories says what the second does, so it is left out."""
    redundant = {
        Indicator(column, feature.categories[0])
        for column, feature in enumerate(preprocessing.features)
        if feature.type == "categorical" and len(feature.categories) == 2
    }
    return [place for place in preprocessing.coordinates() if place not in redundant]


def _trimmed(values: FloatArray) -> FloatArray:
    """Pull in each coordinate's extremes, unless that would leave it constant."""
    trimmed = values.shape[1] // TRIMMED
    if not trimmed:
        return values
    ordered = np.sort(values, axis=1)
    low, high = ordered[:, [trimmed]], ordered[:, [-1 - trimmed]]
    return np.where(low < high, np.clip(values, low, high), values)


def _deviation(values: FloatArray, mean: FloatArray) -> FloatArray:
    """The geometric mean of two estimates. The range keeps a sparse column from looming large."""
    if not values.size:
        return np.zeros(len(values))
    low, high = values.min(axis=1), values.max(axis=1)
    standard = np.sqrt(_mean((values - mean[:, None]) ** 2))
    # Half the gap gives every flag the same points, however rare it is in the reference rows.
    flag = np.all((values == low[:, None]) | (values == high[:, None]), axis=1)
    blended = np.sqrt(standard * (high - low) / TRIMMED_RANGE)
    return np.asarray(np.where(flag, (high - low) / 2, blended))


def _mean(values: FloatArray) -> FloatArray:
    return sum_down(values.T) / max(values.shape[1], 1)
