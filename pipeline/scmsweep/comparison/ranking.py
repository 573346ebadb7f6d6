"""How well a method's scores rank the test rows, and how good its probabilities are."""

import numpy as np

from scmlearn.basics.arrays import FloatArray
from scmlearn.certificates.betting import observed_auc
from scmlearn.data.draws import Role
from scmlearn.search.problem import Problem

_LEAST_PROBABILITY = np.finfo(np.float64).eps  # as in scikit-learn's log_loss


def ranking_figures(
    problem: Problem, scores: FloatArray, probabilities: FloatArray | None
) -> dict[str, float]:
    """`test_auc` and `skill`, from the answers for the test rows. None but with two classes."""
    y = problem.positive[problem.roles.rows(Role.TEST)]
    if problem.terms.classes != 2 or y.all() or not y.any():
        return {}
    figures = {"test_auc": observed_auc(scores[y], scores[~y])}
    if probabilities is not None:

        def log_loss(p: FloatArray) -> float:
            return float(-np.log(np.maximum(np.where(y, p, 1 - p), _LEAST_PROBABILITY)).mean())

        figures["skill"] = 1 - log_loss(probabilities) / log_loss(prevalence(problem))
    return figures


def prevalence(problem: Problem) -> FloatArray:
    """For each test row, the share of positives among all the other rows."""
    test = problem.roles.role == Role.TEST
    return np.full(test.sum(), problem.positive[~test].mean())
