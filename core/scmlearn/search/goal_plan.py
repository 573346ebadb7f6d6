"""How many candidates a goal gets, and how many rows they hold out.

Under a limit on one class's errors the bounds hold given the labels, so the plan may read the
class counts. A cost is a mean over both classes, so its plan reads nothing.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.wording import counted
from scmlearn.certificates.budget import walk_level
from scmlearn.certificates.goals import Goal, GoalPlan, allowed_errors, rows_needed
from scmlearn.learners.protocol import AnyLearner
from scmlearn.learners.ranking import RISK_LEARNER

COST_SPLITS = 4
RISK_PLAN = GoalPlan(risk=True, learners=(RISK_LEARNER,), splits=2)  # more widen every tier
MOST_SPLITS = 6
HELD_OUT = 0.65  # of the guarded class, as a rule
MOST_HELD_OUT = 0.85  # where that is too few


def plan_goal(
    goal: Goal,
    learners: Sequence[AnyLearner],
    labels: IntArray,
    delta: float,
    claims: Mapping[str, int],
    searches: Mapping[str, int],
) -> GoalPlan:
    """Raise ValueError if the guarded class has too few rows. `searches` are the run's versions."""
    if goal.risk:
        if all(each.name != RISK_LEARNER for each in learners):
            raise ValueError(f"a risk score needs {RISK_LEARNER} among the learners")
        return RISK_PLAN
    names = tuple(each.name for each in learners if each.traits.scores_finely) or tuple(
        each.name for each in learners
    )
    if goal.least_rate is None:
        return GoalPlan(**dict(goal), learners=names, splits=COST_SPLITS)
    count = int(np.count_nonzero(labels == goal.guarded))
    fewer = [(names, splits) for splits in range(MOST_SPLITS, 1, -1)]
    # One that the user has constrained is kept. Runs from before version 2 of its search did not.
    kept = [e.name for e in learners if e.needs().constraints and searches.get(e.name) != 1]
    alone = (*(name for name in names if name in kept), *names)[:1]
    fewer += [(alone, splits) for splits in (3, 2, 1)]
    for chosen, splits in fewer:
        level = walk_level(delta, splits * len(chosen), claims)
        needed = rows_needed(goal.least_rate, level)
        if needed <= (MOST_HELD_OUT if len(chosen) * splits == 1 else HELD_OUT) * count:
            held_out = _snug(max(needed, int(HELD_OUT * count)), goal.least_rate, level)
            return GoalPlan(**dict(goal), learners=chosen, splits=splits, held_out=held_out)
    raise ValueError(_too_few(goal, count, needed, level))


def _snug(held_out: int, least_rate: float, level: float) -> int:
    """The fewest rows that allow as many errors. More would only make the cut-off more cautious."""
    allowed = allowed_errors(held_out, least_rate, level)
    return bisect_left(range(held_out), allowed, key=lambda n: allowed_errors(n, least_rate, level))


def _too_few(goal: Goal, count: int, needed: int, level: float) -> str:
    key, kind = [("min_specificity", "negative"), ("min_sensitivity", "positive")][goal.guarded]
    held_out = int(MOST_HELD_OUT * count)
    possible = np.floor(100 * level ** (1 / held_out)) / 100 if held_out else 0
    return (
        f"{key} = {goal.least_rate:g} needs at least {int(np.ceil(needed / MOST_HELD_OUT)):,} "
        f"{kind} rows, {needed:,} of them to hold out, and the table has "
        f"{counted(count, f'{kind} row')}. "
        + (f"They could promise {possible:.0%} at most: " if possible else "")
        + (f"set {key} = {possible:g} or less, or add rows" if possible else "Add rows")
    )
