"""How many rows lie in each band of a table of points."""

import numpy as np

from scmlearn.data.splits import Role
from scmlearn.forms import ClassTallies, Form, Tally
from scmlearn.forms.bands import factors
from scmlearn.search.problem import Problem


def band_counts(form: Form, problem: Problem) -> tuple[tuple[int, ...], ...]:
    """Each band's rows of each class, among all but the test rows. Other forms have no bands."""
    items = form.items if isinstance(form, Tally | ClassTallies) else ()
    counted, classes = (
        (problem.split.role != Role.TEST) & (problem.labels >= 0),
        problem.terms.classes,
    )
    inside = (band.holds(problem.raw) for factor in factors(items) for band in factor.bands)
    return tuple(
        tuple(np.bincount(problem.labels[rows & counted], minlength=classes).tolist())
        for rows in inside
    )
