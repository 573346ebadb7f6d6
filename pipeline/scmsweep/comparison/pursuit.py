"""Move a baseline's cut-off to where a goal wants it, as the sweep moves its own candidates'."""

from collections.abc import Callable

import numpy as np

from scmlearn.basics.arrays import Array, IntArray
from scmlearn.certificates.budget import Share
from scmlearn.certificates.goals import Goal, GoalPlan, allowed_errors
from scmlearn.search.problem import Problem
from scmsweep.comparison.outcome import Answers

Answer = Callable[[Answers], Array]  # each row's class, at the moved cut-off


def moving_goal(problem: Problem) -> GoalPlan | None:
    """The run's goal, if it is about a cut-off. A risk score's is about the ranking alone."""
    goal = problem.terms.goal
    return None if goal is None or goal.risk else goal


def pursued(goal: Goal, share: Share, guide: Answers, y: IntArray) -> Answer:
    """`guide` holds the answers that set the cut-off, and `y` those rows' true classes."""
    if goal.least_rate is None:
        return _priced(goal.false_negative_cost or 1.0, guide, y)
    toward_guarded = 1 if goal.guarded else -1
    ordered = np.sort(toward_guarded * guide.ranks[y == goal.guarded])
    allowed = allowed_errors(len(ordered), goal.least_rate, share.walk_and_test()[0].level)
    # The boldest cut-off with no more errors (Tong, Feng and Li, 2018), or else the safest of all.
    least = ordered[allowed] if allowed >= 0 else -np.inf
    return lambda new: np.where(toward_guarded * new.ranks >= least, goal.guarded, 1 - goal.guarded)


def _priced(cost: float, guide: Answers, y: IntArray) -> Answer:
    """Cut where the two errors cost alike, by its own probabilities or else a logistic curve."""
    from sklearn.linear_model import LogisticRegression

    even = 1 / (1 + cost)
    if guide.probabilities is not None:
        return lambda new: np.asarray(new.probabilities) > even
    if len(np.unique(y)) < 2:
        return lambda new: new.labels
    curve = LogisticRegression().fit(guide.ranks[:, None], y)
    return lambda new: np.asarray(curve.predict_proba(new.ranks[:, None])[:, 1] > even)
