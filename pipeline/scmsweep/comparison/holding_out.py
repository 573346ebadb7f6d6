"""Fit a baseline on some of the known rows, and certify it on the rest, with all of δ."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from scmlearn.basics.arrays import BoolArray, IntArray
from scmlearn.certificates.betting import least_auc
from scmlearn.certificates.budget import Share
from scmlearn.certificates.goals import GoalPlan
from scmlearn.certificates.theorems import held_out_bound
from scmlearn.claims.cost import cost_bound
from scmlearn.data.draws import Draw, Role, chosen
from scmlearn.search.problem import Problem
from scmsweep.comparison.outcome import Answers, Outcome, Rules, known_rows, tested
from scmsweep.comparison.pursuit import moving_goal, pursued

# Fits everything, the scaling included, on the first rows alone, and answers for the second.
Fit = Callable[[Problem, Rules, IntArray, IntArray], Answers]


class Thirds:
    """Two thirds of the known rows to fit on, and a third that shapes nothing."""

    def __init__(self, problem: Problem, rules: Rules) -> None:
        known = known_rows(problem)
        aside = _third(len(known), problem.seed, rules.suite_rows)
        self.fitting, self.held_out = known[~aside], known[aside]


def held_out(fit: Fit, problem: Problem, rules: Rules) -> Outcome:
    """The certificate and the bound on the AUC each take the whole of δ."""
    if (goal := moving_goal(problem)) is not None:
        return _for_goal(fit, goal, problem, rules)
    thirds, test = Thirds(problem, rules), problem.roles.rows(Role.TEST)
    answers = fit(problem, rules, thirds.fitting, np.concatenate([thirds.held_out, test]))
    on_third, on_test = answers.split(thirds.held_out, test)
    y, share = problem.labels[thirds.held_out], Share(problem.terms.delta)
    bounds = {"certificate": held_out_bound(len(y), int((y != on_third.labels).sum()), share)}
    if problem.terms.classes == 2:
        ranks = on_third.ranks
        bounds["auc_bound"] = least_auc(ranks[y == 1], ranks[y == 0], share.nats, problem.seed)
    return tested(problem, on_test, **bounds)


def _for_goal(fit: Fit, goal: GoalPlan, problem: Problem, rules: Rules) -> Outcome:
    """On the rows of the sweep's own first split for the goal."""
    split, test = problem.parts(goal.split(0)), problem.roles.rows(Role.TEST)
    parts = split.training, split.held_out, test
    answers = fit(problem, rules, split.training, np.concatenate(parts))
    on_training, on_held_out, on_test = answers.split(*parts)
    y, share = problem.labels[split.held_out], Share(problem.terms.delta)
    if goal.false_negative_cost is not None:
        # A cost is certified on all the held-out rows, so those may not set its cut-off.
        answer = pursued(goal, share, on_training, problem.labels[split.training])
        errors = np.bincount(y[answer(on_held_out) != y], minlength=2)
        bound = cost_bound(len(y), errors[0], errors[1], goal.false_negative_cost, share.nats)
    else:
        answer = pursued(goal, share, on_held_out, y)
        wrong = answer(on_held_out)[y != goal.guarded] == goal.guarded
        bound = held_out_bound(len(wrong), int(wrong.sum()), share.walk_and_test()[1])
    return tested(problem, replace(on_test, labels=answer(on_test)), goal_bound=bound)


def _third(rows: int, seed: int, suite_rows: int | None) -> BoolArray:
    """A random third of the known rows. In the suite it is the last, in its permutation's order."""
    if suite_rows is None:
        return chosen(rows, rows // 3, seed, Draw.BASELINE)
    order = np.random.default_rng(seed).permutation(suite_rows)[:rows]
    return np.argsort(order) >= max(2 * rows // 3, 1)
