"""How many rows lie in each band of a table of points."""

import numpy as np

from scmlearn.data.draws import Role
from scmlearn.forms import ClassTallies, Form, Tally
from scmlearn.forms.card_lines import printed_factors
from scmlearn.forms.legend import Legend
from scmlearn.search.problem import Problem


def band_counts(form: Form, problem: Problem, legend: Legend) -> tuple[tuple[int, ...], ...]:
    """Each printed line's rows of each class, without the test rows. Other forms have none."""
    items = form.items if isinstance(form, Tally | ClassTallies) else ()
    counted = (problem.roles.role != Role.TEST) & (problem.labels >= 0)
    classes, counts = problem.terms.classes, []
    for factor in printed_factors(items, legend):
        lines = np.full(len(counted), -1)
        for place, band in enumerate(factor.bands):  # a code's line comes later, and so prevails
            lines[band.holds(problem.raw) & counted] = place
        for place in range(len(factor.bands)):
            counts.append(np.bincount(problem.labels[lines == place], minlength=classes).tolist())
    return tuple(map(tuple, counts))
