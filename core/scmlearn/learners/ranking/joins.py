"""Find the pairs of conditions that matter together more than the teacher's sum of them says."""

from collections.abc import Collection

import numpy as np

from scmlearn.basics.arrays import FloatArray
from scmlearn.learners.ranking.algebra import coarse_log, product, sandwich, total
from scmlearn.learners.ranking.columns import Join
from scmlearn.learners.ranking.teacher import Teacher, layout_of

MOST_COLUMNS = 16  # those with the largest effects are paired
MOST_JOINS = 3  # at a time
RIDGE = 0.3  # on a join's weight, so that a corner with few rows proves little
REPAID_NATS_SHARE = 0.95  # the share of the nats that name a pair which it must repay in log loss


def find_joins(teacher: Teacher, longest: int, barred: Collection[str], least: int) -> list[Join]:
    """The best joins, of at most `longest` conditions, that use none of the barred columns."""
    effects = teacher.effects()
    strengths = [total(e * e * c.sizes) for e, c in zip(effects, teacher.columns, strict=True)]
    order = np.argsort(np.negative(strengths), kind="stable").tolist()
    order = [i for i in order if teacher.columns[i].name not in barred][:MOST_COLUMNS]
    columns = [teacher.columns[i] for i in order]
    placed = [
        (place, term)
        for place, i in enumerate(order)
        for term in teacher.columns[i].terms(effects[i], least)
        if len(term.conditions) < longest
    ]
    if len(placed) < 2:
        return []
    layout, chances = layout_of(columns), teacher.chances
    inside = layout.spread([(place, term.inside[:, None]) for place, term in placed])
    residuals, curvatures = teacher.labels - chances, chances * (1 - chances)
    gains = _gains(
        *(
            _corners(sandwich(inside, layout.pair_sums(each)), total(each))
            for each in (residuals, curvatures)
        )
    )
    names = [column.name for column in teacher.columns]
    uses = np.zeros((len(names), len(placed)))
    for number, (_, term) in enumerate(placed):
        uses[[names.index(condition.column) for condition in term.conditions], number] = 1
    shared = product(uses, uses)  # [term, term]: the columns that both use
    lengths = np.array([len(term.conditions) for _, term in placed])
    gains[(shared > 0) | (lengths > 1)] = 0.0  # a branch is one condition on a further column
    joins: list[Join] = []
    charge = REPAID_NATS_SHARE * coarse_log(len(placed) ** 2 / 2)
    while len(joins) < MOST_JOINS and gains.max() > charge:
        pair = np.unravel_index(gains.argmax(), gains.shape)
        (first, stem), (second, branch) = placed[pair[0]], placed[pair[1]]
        bins = 2 * stem.inside[columns[first].bins] + branch.inside[columns[second].bins]
        joins.append(Join("", bins, 4, 0, stem, branch))
        alike = np.outer(shared[pair[0]] > 0, shared[pair[1]] > 0)
        gains[alike | alike.T] = 0.0
    return joins


def _corners(both: FloatArray, whole: float) -> list[FloatArray]:
    """Sums[term, term] over the rows where both hold, the first alone, the second, and neither."""
    first = np.diag(both)[:, None] - both
    return [both, first, first.T, whole - both - first - first.T]


def _gains(residuals: list[FloatArray], curvatures: list[FloatArray]) -> FloatArray:
    """The log loss that each pair's product would save beside the pair, by the score test."""
    variances = [1 / np.maximum(curvature, 1e-6) for curvature in curvatures]
    steps = [residual * variance for residual, variance in zip(residuals, variances, strict=True)]
    information = 1 / (variances[0] + variances[1] + variances[2] + variances[3])
    score = (steps[0] - steps[1] - steps[2] + steps[3]) * information
    return np.asarray(score * score / (information + RIDGE) / 2)
