"""A risk score: a table of points with tiers, cut-offs to choose from, and an estimated risk."""

from itertools import pairwise
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.logistic_curve import logistic_curve
from scmlearn.basics.record import Record
from scmlearn.basics.special import expit
from scmlearn.basics.wording import ClassNames, written
from scmlearn.data.rows import RawRows
from scmlearn.forms.legend import Legend
from scmlearn.forms.tally import Tally

MOST_CUTOFFS = 12


class RiskCurve(Record):
    """The estimated risk of a total is 1 / (1 + exp(−(intercept + slope · total)))."""

    intercept: float
    slope: float = Field(ge=0)

    @classmethod
    def fitted(cls, totals: FloatArray | IntArray, labels: IntArray) -> Self:
        """Where the risk would fall with the total, the curve is flat. It is rounded as printed."""
        y, mean, deviation = (labels == 1) * 1.0, totals.mean(), totals.std() or 1.0
        intercept, slope = logistic_curve((totals - mean) / deviation, y)
        if slope < 1e-9:  # with one class it is 0 but for rounding
            intercept, slope = logistic_curve(np.zeros(len(y)), y)[0], 0.0
        slope = float(f"{slope / deviation:.4g}")
        return cls(intercept=round(intercept - slope * mean, 3), slope=slope)

    def at(self, totals: FloatArray | IntArray) -> FloatArray:
        return np.asarray(expit(self.intercept + self.slope * totals))


class RiskCard(Tally):
    """`tiers` and `cutoffs` are least totals. So the cut-off in use is `cutoff + 1` among them."""

    shape: Literal["risk_card"] = "risk_card"  # type: ignore[assignment]
    tiers: tuple[int, ...]  # the totals at which the second tier starts, the third, …
    cutoffs: tuple[int, ...] = Field(min_length=1, max_length=MOST_CUTOFFS)
    curve: RiskCurve | None = None  # an estimate, on which nothing that is certified depends

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        for name in ("tiers", "cutoffs"):
            if any(low >= high for low, high in pairwise(getattr(self, name))):
                raise ValueError(f"{name} must rise")
        if self.cutoff + 1 not in self.cutoffs:
            raise ValueError(f"the cut-off {self.cutoff + 1} is not among its cutoffs")
        return self

    def tiers_of(self, totals: FloatArray | IntArray) -> IntArray:
        """Each total's tier, from 1."""
        return np.searchsorted(self.tiers, totals, side="right") + 1

    def probability(self, rows: RawRows) -> FloatArray | None:
        return None if self.curve is None else self.curve.at(self.totals(rows))

    def with_estimate(self, scores: FloatArray | None, labels: IntArray) -> Self:
        if scores is None or not len(scores):
            return self
        return self.model_copy(update={"curve": RiskCurve.fitted(scores, labels)})

    def describe_with(self, classes: ClassNames, legend: Legend) -> list[str]:
        lines = super().describe_with(classes, legend)
        if (curve := self.curve) is not None:
            lines.append(
                f"The estimated risk of a total, which is not certified, is 1 / (1 + exp("
                f"{written(-curve.intercept)} - {written(curve.slope)} × total))."
            )
        return lines


def tier_words(start: int | None, end: int | None) -> str:
    """The totals from `start` up to but not including `end`. None is no limit."""
    if start is None:
        return "any" if end is None else f"{end - 1} or less"
    if end is None:
        return f"{start} or more"
    return f"{start} to {end - 1}" if start < end - 1 else str(start)
