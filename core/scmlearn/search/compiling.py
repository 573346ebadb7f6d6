"""Rehearsals: training on a few rows, which compiles what the real tasks will call."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from scmlearn.certificates.budget import Budget, Terms
from scmlearn.data.draws import ALL_ROWS, Role
from scmlearn.data.sample import Sample
from scmlearn.learners.protocol import AnyLearner
from scmlearn.search.halves import TrainingPart
from scmlearn.search.problem import Problem
from scmlearn.search.table import bound_columns
from scmlearn.search.versions import search_in_run

ROWS = 8
Rehearsal = Callable[[], object]  # it holds only its few rows, so it is cheap to send


def rehearsals(learner: AnyLearner, problem: Problem, *, on_half: bool) -> list[Rehearsal]:
    """For the learner's tasks on halves, or else for those of its table."""
    tracks = [each for each in Budget(problem.terms).tracks if learner.name in each.learners]
    searches = [search_in_run(learner, each.aim, problem.protocol) for each in tracks if on_half]
    if own := [search for search in searches if search.has_own_kernels]:
        known = problem.roles.role != Role.TEST
        codes = range(min(problem.terms.classes, 3))  # two classes would call other kernels too
        few = [np.flatnonzero(known & (problem.labels == code))[:ROWS] for code in codes]
        part = TrainingPart.on(problem, np.sort(np.concatenate(few)))
        return [partial(search, part.sample) for search in own if part.can_train]
    sample = problem.sample(most=ROWS)
    if on_half:
        sample = replace(sample, shape=problem.half_shape)
    return [partial(_one_path, learner, sample, problem.terms)]


def _one_path(learner: AnyLearner, sample: Sample, terms: Terms) -> None:
    grid = learner.grid(sample.shape)
    path = grid.within({axis: (0, 1) for axis in grid.axes if axis != "v"})
    bound_columns(learner, learner.train(sample, path), sample, terms, ALL_ROWS)
