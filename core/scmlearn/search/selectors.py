"""The selectors that have names."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from scmlearn.basics.arrays import FloatArray
from scmlearn.certificates.budget import Terms
from scmlearn.learners.protocol import AnyLearner, Row
from scmlearn.search.per_class import INPUTS_ON_ALL_ROWS, bounds_on_all_rows, bounds_on_half
from scmlearn.search.selection import Columns, Leader, Results, Selector, best_candidate, lowest
from scmlearn.search.table import BOUNDS
from scmlearn.search.winners import Winner

NAMES = (
    "certificate",
    "goal",
    "risk",
    "bound[:NAME]",
    "first-rise[:NAME]",
    "balanced",
    "cv",
    "cv-1se",
)


def named_selector(name: str) -> Selector | None:
    """None if there is no such selector. Raise ValueError if it names an unknown bound."""
    rule, colon, bound = name.partition(":")
    if rule in ("bound", "first-rise"):
        if colon and bound not in BOUNDS:
            raise ValueError(f'there is no bound "{bound}". The bounds are {", ".join(BOUNDS)}')
        return (ByBound if rule == "bound" else FirstRise)(bound or None)
    plain: dict[str, Callable[[], Selector]] = {
        "certificate": ByCertificate,
        "goal": ByGoal,
        "risk": ByRisk,
        "balanced": Balanced,
        "cv": ByCv,
        "cv-1se": OneStandardError,
    }
    return plain[name]() if name in plain else None


class _EachLearner(Selector):
    def leaders(self, results: Results, learners: Sequence[AnyLearner]) -> dict[str, Leader | None]:
        return {learner.name: self.leader(results, learner) for learner in learners}

    @abstractmethod
    def leader(self, results: Results, learner: AnyLearner) -> Leader | None: ...


class ByCertificate(_EachLearner):
    """The lowest certificate, from a half or from all m rows."""

    def leader(self, results: Results, learner: AnyLearner) -> Leader | None:
        leaders = (
            lowest(results, learner.name, ["certificate"], lambda column: column("certificate")),
            best_candidate(results, learner.name, lambda row: row["certificate"]),
        )
        return min(filter(None, leaders), default=None)


class ByGoal(_EachLearner):
    """The lowest bound on the cost, or on the error rate that the goal leaves free."""

    needs_goal = True

    def leader(self, results: Results, learner: AnyLearner) -> Leader | None:
        return best_candidate(results, learner.name, lambda row: row["goal_bound"])


class ByRisk(_EachLearner):
    """The risk score with the highest certified AUC."""

    needs_risk_score = True

    def leader(self, results: Results, learner: AnyLearner) -> Leader | None:
        return best_candidate(
            results,
            learner.name,
            lambda row: None if row["auc_bound"] is None else row["goal_bound"],
        )


@dataclass(frozen=True)
class ByBound(_EachLearner):
    """The papers' selection: the lowest of one bound, by default the learner's own."""

    bound: str | None = None

    def leader(self, results: Results, learner: AnyLearner) -> Leader | None:
        column = f"bound_{self.bound or learner.traits.selection_bound}"
        return lowest(results, learner.name, (column, "v"), lambda c: self.scores(c(column), c))

    def scores(self, bound: FloatArray, columns: Columns) -> FloatArray:
        return bound

    def rank(self, winner: Winner, learner: AnyLearner, terms: Terms) -> float:
        """Learners' bounds differ in kind, so their winners are compared by certificate."""
        nominal = f"bound_{learner.theorem(terms.positive_inferred).bound}"
        return float(winner.row[nominal] if winner.certificate is None else winner.certificate)


class FirstRise(ByBound):
    """Each path stops before its bound first rises."""

    def scores(self, bound: FloatArray, columns: Columns) -> FloatArray:
        paths = bound.reshape(-1, int(columns("v").max()))
        risen = np.logical_or.accumulate(np.diff(paths, prepend=paths[:, :1]) > 0, axis=1)
        return np.where(risen, np.inf, paths).ravel()


class Balanced(_EachLearner):
    """The lowest sum of the bounds on the false-positive and false-negative rates.

    Where the outcome is rare, a learner that aims at the fewest errors may have only constants on
    all m rows. Its risk scores then stand in, if it has any.
    """

    needs_two_classes = True

    def leader(self, results: Results, learner: AnyLearner) -> Leader | None:
        def scores(columns: Columns) -> FloatArray:
            return np.asarray(bounds_on_all_rows(columns, results.terms)[1].sum(axis=0))

        def of_risk_score(row: Row) -> float | None:
            if row.get("auc_bound") is None:
                return None
            return float(bounds_on_half(row, results.terms)[1].sum())

        found = lowest(results, learner.name, INPUTS_ON_ALL_ROWS, scores)
        if found and found.score < 1:
            return found
        leaders = found, best_candidate(results, learner.name, of_risk_score)
        return min(filter(None, leaders), default=None)


class ByCv(_EachLearner):
    needs_folds = True

    def leader(self, results: Results, learner: AnyLearner) -> Leader | None:
        errors = results.cv_errors(learner.name)
        return lowest(results, learner.name, (), lambda columns: errors[columns("cell")])


class OneStandardError(ByCv):
    """All cells within one standard error of the best by CV tie, so the smallest wins."""

    def leader(self, results: Results, learner: AnyLearner) -> Leader | None:
        errors = results.cv_errors(learner.name)
        if np.isnan(errors).all():
            return None

        def scores(columns: Columns) -> FloatArray:
            m = columns("m")[0]
            rate = np.nanmin(errors) / m
            near = errors[columns("cell")] / m <= rate + np.sqrt(rate * (1 - rate) / m)
            return np.where(near, 0.0, np.nan)

        found = lowest(results, learner.name, ("m",), scores)
        return found and replace(found, score=float(errors[found.cell]))
