"""From labelled rows to a problem: draw the reference rows and folds, and fit the preprocessing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from scmlearn.basics.arrays import BoolArray, IntArray
from scmlearn.data.preprocessing import Declarations
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Problem, Terms, fitting_rows
from scmlearn.data.splits import default_reference_rows, draw_split
from scmlearn.learners.protocol import AnyLearner


@dataclass(frozen=True)
class Examples:
    raw: RawRows
    positive: BoolArray
    test: BoolArray
    ids: IntArray
    positive_inferred: bool = False


@dataclass(frozen=True)
class Protocol:
    """How the rows are used. All of it is fixed before they are seen."""

    declarations: Declarations = field(default_factory=Declarations)
    reference_rows: int | None = None
    folds: int = 0
    delta: float = 0.05
    seed: int = 0


def prepare(examples: Examples, learners: Sequence[AnyLearner], protocol: Protocol) -> Problem:
    """Raise ValueError if the protocol does not suit these rows or learners."""
    protocol.declarations.check(examples.raw)
    for learner in learners:
        learner.check_scaling(protocol.declarations.scaling)
    others = np.flatnonzero(~examples.test)
    reference_rows = _reference_rows(examples.raw.take(others), learners, protocol)
    if len(others) - reference_rows < max(protocol.folds, 1):
        raise ValueError(
            f"{max(len(others) - reference_rows, 0)} rows are left to train on, after "
            f"{examples.test.sum()} test rows and {reference_rows} reference rows"
            + (f", too few for {protocol.folds} folds. Lower those" if protocol.folds else "")
        )
    split = draw_split(examples.test, reference_rows, protocol.folds, protocol.seed)
    terms = Terms(
        delta=protocol.delta,
        learners=len(learners),
        certified=protocol.declarations.scaling != "train",
        positive_inferred=examples.positive_inferred,
    )
    fitted = protocol.declarations.fit(examples.raw.take(fitting_rows(split, terms.certified)))
    return Problem(
        examples.raw, examples.positive, examples.ids, split, fitted, terms, protocol.seed
    )


def _reference_rows(rows: RawRows, learners: Sequence[AnyLearner], protocol: Protocol) -> int:
    declarations = protocol.declarations
    needed = any(learner.needs_reference() for learner in learners) or declarations.needs_reference(
        rows, any(learner.uses_categories for learner in learners)
    )
    if declarations.scaling == "train" or not needed:
        return 0
    if protocol.reference_rows is None:
        return default_reference_rows(len(rows))
    return protocol.reference_rows
