"""Choose the few terms whose weighted sum is nearest to the teacher's log odds.

The distance is a weighted sum of squares, so every fit and every exchange of one term for another
is judged from the terms' inner products, with no further pass over the rows.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray, sum_down
from scmlearn.forms.conditions import size_of
from scmlearn.learners.ranking.algebra import product, sandwich, solve, total
from scmlearn.learners.ranking.columns import Term
from scmlearn.learners.ranking.teacher import Teacher, layout_of

RIDGE = 0.5
CHARGE = 0.05  # the nats of log loss, by the teacher's chances, that a condition must save
NAME_CHARGE = 0.04  # and each category that it lists
MOVES_PER_CONDITION = 5


class Fit(NamedTuple):
    chosen: list[int]  # numbers of terms
    weights: FloatArray  # [chosen]
    rating: float  # the change in the distance, plus the conditions' charges
    variances: FloatArray  # [chosen]: the diagonal of the inverse of their inner products
    loadings: FloatArray  # [chosen, term]: each term's regression on the chosen ones


@dataclass(frozen=True)
class Imitation:
    terms: list[Term]
    columns: IntArray  # [term]: its place in the teacher
    sizes: IntArray  # [term]: its number of conditions
    charges: FloatArray  # [term]: what it must save
    signs: IntArray  # [term]: the sign that its points must have, or 0
    required: BoolArray  # [term]: whether its column must appear
    clashes: BoolArray  # [term, term]: whether the two would leave too few rows in a band
    inner: FloatArray  # [term, term]: weighted covariances
    targets: FloatArray  # [term]: weighted covariances with the teacher's log odds

    @classmethod
    def of(
        cls, teacher: Teacher, directions: Mapping[str, int], include: Sequence[str], least: int
    ) -> Self:
        placed = [
            (place, term)
            for place, effects in enumerate(teacher.effects())
            for term in teacher.columns[place].terms(effects, least)
            if len(_signs(term, directions)) < 2
        ]
        terms, columns = [term for _, term in placed], np.array([p for p, _ in placed], np.int64)
        names = [teacher.columns[place].name for place in columns]
        edges = np.array([np.nan if term.edge is None else term.edge for term in terms])
        layout, chances = layout_of(teacher.columns), teacher.chances
        # Between the log loss's weights, which heed only doubtful rows, and a rank's equal ones.
        curvatures = chances * (1 - chances)
        weights = np.sqrt(curvatures)
        weights *= total(curvatures) / total(weights)
        inside = layout.spread([(place, term.inside[:, None]) for place, term in placed])
        inner = sandwich(inside, layout.pair_sums(weights))
        logits = teacher.logits - total(weights * teacher.logits) / total(weights)
        return cls(
            terms,
            columns,
            sizes=np.array([size_of(term.conditions) for term in terms], np.int64),
            charges=np.array([_charge(term) for term in terms]),
            signs=np.array([sum(_signs(term, directions)) for term in terms], np.int64),
            required=np.array([name in include for name in names], np.bool_),
            clashes=(columns[:, None] == columns) & (np.abs(edges[:, None] - edges) < least),
            inner=inner - np.outer(np.diag(inner), np.diag(inner)) / total(weights),
            targets=product(inside, layout.sums(weights * logits)),
        )

    def best(self, most: int) -> Fit:
        """At most this many conditions, unless more columns must appear, and at least one."""
        fit = self._fit([])
        for column in np.unique(self.columns[self.required]):
            fit = self._with_best(fit, self.columns == column)
        fit = self._improved(fit, most, exchanges=False)
        fit = self._improved(fit, most, exchanges=True)
        return fit if fit.chosen else self._with_best(fit, self.sizes == 1)

    def size(self, fit: Fit) -> int:
        return int(self.sizes[fit.chosen].sum())

    def needed(self, chosen: list[int]) -> BoolArray:
        """Which of them is the first of a column that must appear."""
        needed = np.zeros(len(chosen), np.bool_)
        needed[np.unique(self.columns[chosen], return_index=True)[1]] = True
        return needed & self.required[chosen]

    def _fit(self, chosen: list[int]) -> Fit:
        if not chosen:
            return Fit([], np.zeros(0), 0.0, np.zeros(0), self.inner[:0])
        lines = self.inner[chosen]
        right = np.column_stack([self.targets[chosen], lines])
        solved, variances = solve(lines[:, chosen], np.full(len(chosen), RIDGE), right)
        weights = solved[:, 0]
        rating = total(self.charges[chosen]) - total(weights * self.targets[chosen]) / 2
        return Fit(chosen, weights, rating, variances, solved[:, 1:])

    def _lawful(self, chosen: list[int]) -> Fit:
        """The fit without those terms whose weights go against a direction."""
        fit = self._fit(chosen)
        against = self.signs[chosen] * fit.weights * ~self.needed(chosen)
        if (against < 0).any():
            return self._lawful(np.delete(chosen, against.argmin()).tolist())
        return fit

    def _unexplained(self, fit: Fit) -> tuple[FloatArray, FloatArray]:
        """Each term's covariance with what the fit leaves over, and its own variance left over."""
        lines = self.inner[fit.chosen]
        variances = np.diag(self.inner) - sum_down(lines * fit.loadings)
        return self.targets - product(lines, fit.weights), variances.clip(0) + RIDGE

    def _with_best(self, fit: Fit, among: BoolArray) -> Fit:
        """One of these terms is added, even if it does not help."""
        if not among.any():
            return fit
        pulls, variances = self._unexplained(fit)
        gains = pulls * np.where(self.signs == 0, pulls, self.signs * np.abs(pulls)) / variances
        alone = np.where(among & (self.sizes == 1), gains, -np.inf)
        return self._fit([*fit.chosen, int(alone.argmax())]) if alone.max() > -np.inf else fit

    def _improved(self, fit: Fit, most: int, exchanges: bool) -> Fit:
        barred = np.zeros(len(self.terms), np.bool_)  # those that promised a gain and gave none
        for _ in range(MOVES_PER_CONDITION * most):
            gains = self._gains(fit, most, exchanges)
            gains[:, barred] = 0.0
            if gains.max(initial=0.0) < 1e-6:
                break
            leaving, entering = divmod(int(gains.argmax()), len(self.terms))
            kept = [term for place, term in enumerate(fit.chosen, 1) if place != leaving]
            moved = self._lawful([*kept, entering])
            if moved.rating < fit.rating:
                fit = moved
            else:
                barred[entering] = True
        return fit

    def _gains(self, fit: Fit, most: int, exchanges: bool) -> FloatArray:
        """gains[0, term] of adding a term, and gains[1 + i, term] of its replacing chosen[i]."""
        pulls, variances = self._unexplained(fit)
        leaving = fit.chosen if exchanges else []
        count = len(leaving)
        loadings = np.vstack([np.zeros(len(pulls)), fit.loadings[:count]])
        weights = np.append(0.0, fit.weights[:count])[:, None]
        precisions = np.append(0.0, 1 / fit.variances[:count])[:, None]
        pulls = pulls + loadings * weights * precisions
        variances = variances + loadings * loadings * precisions
        growth = self.sizes - np.append(0, self.sizes[leaving]).astype(np.int64)[:, None]
        gains = (pulls * pulls / variances - weights * weights * precisions) / 2
        gains -= self.charges - np.append(0.0, self.charges[leaving])[:, None]

        clashes = self.clashes[fit.chosen]
        allowed = clashes.sum(axis=0) == np.vstack([np.zeros(len(self.terms)), clashes[:count]])
        allowed &= (self.signs * pulls >= 0) & (growth <= max(most - self.size(fit), 0))
        allowed[:, fit.chosen] = False
        for place in np.flatnonzero(self.needed(leaving)):
            allowed[1 + place] &= self.columns == self.columns[leaving[place]]
        return np.asarray(np.where(allowed, gains / np.maximum(growth, 1), 0.0))


def _signs(term: Term, directions: Mapping[str, int]) -> set[int]:
    """What the directions ask of the sign of its points. If they ask both, it can have none."""
    slopes = zip(term.conditions, term.slopes, strict=True)
    return {directions.get(condition.column, 0) * slope for condition, slope in slopes} - {0}


def _charge(term: Term) -> float:
    names = sum(len(condition.categories) for condition in term.conditions)
    return CHARGE * size_of(term.conditions) + NAME_CHARGE * names
