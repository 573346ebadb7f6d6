"""A weighted sum whose total counts as equal to the threshold when it is very near it."""

from typing import Literal

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.wording import written
from scmlearn.data.preprocessing import LARGEST_SCALED, NumericFeature
from scmlearn.data.rows import RawRows
from scmlearn.forms.weighted_sum import Summand, WeightedSum

# A total this near the threshold, relative to its terms, equals it. That covers the rounding in
# scaling, unscaling and adding, so a tie on paper is a tie here.
TIE = 2.0**-48
# An allowance that is worth less than this share of each column's usual values goes unsaid.
_UNNOTICED = 1e-9
MOST_TERMS_IN_A_LINE = 4


class TiedSum(WeightedSum):
    """A number is scaled and scaled back before it is used, which rounds it as training did."""

    shape: Literal["tied_sum"] = "tied_sum"  # type: ignore[assignment]
    scales: tuple[NumericFeature | None, ...]  # for each summand; None for a category
    tie_is_positive: bool

    def totals(self, rows: RawRows) -> FloatArray:
        return self._totals_and_allowances(rows)[0]

    def predict(self, rows: RawRows) -> IntArray:
        total = nudged(*self._totals_and_allowances(rows), self.tie_is_positive)
        return (total > self.threshold).astype(np.int64)

    def score(self, rows: RawRows) -> FloatArray:
        return self.totals(rows)

    def notes(self) -> list[str]:
        numeric = self._numeric()
        fills = ", ".join(f"{scale.name} as {written(scale.fill)}" for _, scale in numeric)
        return [*self._about_ties(), f"Count a missing {fills}."] if numeric else []

    def _clause(self) -> str:
        if self.size > MOST_TERMS_IN_A_LINE:
            return f"the points of {self.size} terms come to {self._enough().removeprefix('of ')}"
        added = " ".join(
            f"{'+' if each.points > 0 else '-'} {written(abs(each.points))} × "
            + (each.column if each.category is None else f"[{str(each).removeprefix('if ')}]")
            for each in self.summands
        )
        added = added[2:] if added.startswith("+") else f"-{added[2:]}"
        return f"{added} {'>=' if self.tie_is_positive else '>'} {written(self.threshold)}"

    def _enough(self) -> str:
        return f"{'of at least' if self.tie_is_positive else 'over'} {written(self.threshold)}"

    def _range(self, summand: Summand) -> tuple[str, ...]:
        return ()

    def _numeric(self) -> list[tuple[Summand, NumericFeature]]:
        return [(each, s) for each, s in zip(self.summands, self.scales, strict=True) if s]

    def _about_ties(self) -> list[str]:
        numeric = self._numeric()
        fixed = TIE * sum(abs(each.points * scale.low) for each, scale in numeric)
        usual = min(abs(each.points) * min(s.span, abs(s.fill) or 1.0) for each, s in numeric)
        if fixed < _UNNOTICED * usual:
            return []
        trips = "; ".join(
            f"{s.name} becomes ({s.name} - a) / b × b + a, with a = {written(s.low)} and "
            f"b = {written(s.span)}"
            for _, s in numeric
        )
        return [
            f"A total counts as exactly {written(self.threshold)} if it is within "
            f"{written(fixed)} of it, plus 2^-48 of the sum of the terms' sizes.",
            f"Each number is first rounded by these steps in double precision: {trips}.",
        ]

    def _totals_and_allowances(self, rows: RawRows) -> tuple[FloatArray, FloatArray]:
        total, magnitude = np.zeros(len(rows)), np.zeros(len(rows))
        for summand, scale in zip(self.summands, self.scales, strict=True):
            values = summand.values(rows)
            if scale is not None:
                with np.errstate(over="ignore"):
                    scaled = (values - scale.low) / scale.span
                values = np.clip(scaled, -LARGEST_SCALED, LARGEST_SCALED) * scale.span + scale.low
            total += summand.points * values
            magnitude += abs(summand.points) * (np.abs(values) + (abs(scale.low) if scale else 0))
        return total, TIE * magnitude


def nudged(total: FloatArray, allowance: FloatArray, tie_is_positive: bool) -> FloatArray:
    """Totals that exceed a threshold exactly where the sum with that threshold is positive."""
    return np.nextafter(total + allowance, np.inf) if tie_is_positive else total - allowance
