"""Train on a few rows, which compiles what the real tasks will call."""

import numpy as np

from scmlearn.certificates.budget import Budget
from scmlearn.data.splits import ALL_ROWS, Role
from scmlearn.learners.protocol import AnyLearner
from scmlearn.search.halves import TrainingPart
from scmlearn.search.problem import Problem
from scmlearn.search.table import bound_columns

ROWS = 8


def compile_kernels(learner: AnyLearner, problem: Problem) -> None:
    grid, sample = learner.grid(problem.shape), problem.sample(most=ROWS)
    path = grid.within({axis: (0, 1) for axis in grid.axes if axis != "v"})
    bound_columns(learner, learner.train(sample, path), sample, problem.terms, ALL_ROWS)
    if Budget(problem.terms).halves_of(learner.name) and learner.search().has_own_kernels:
        known = problem.split.role != Role.TEST
        few = [np.flatnonzero(known & (problem.labels == code))[:ROWS] for code in (0, 1)]
        part = TrainingPart.on(problem, np.sort(np.concatenate(few)))
        if part.can_train:
            learner.search()(part.sample)
