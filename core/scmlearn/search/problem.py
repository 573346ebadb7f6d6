"""From labelled rows to a problem: draw the reference rows and folds, and fit the preprocessing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from scmlearn.basics.arrays import BoolArray, IntArray
from scmlearn.certificates.budget import Budget, Terms
from scmlearn.certificates.goals import Aim, Goal, GoalPlan
from scmlearn.claims import CLAIMS, claim_stakes
from scmlearn.data.draws import (
    ALL_ROWS,
    Role,
    Roles,
    default_reference_rows,
    draw_roles,
)
from scmlearn.data.preprocessing import Declarations, Preprocessing
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Part, Sample, Shape
from scmlearn.learners.protocol import AnyLearner
from scmlearn.search.goal_plan import RISK_PLAN, plan_goal
from scmlearn.splits import AnySplit, Parts

DEFAULT_HALVES = 8


@dataclass(frozen=True)
class Examples:
    raw: RawRows
    labels: IntArray  # class codes. Of two classes, 1 is the positive one.
    test: BoolArray
    ids: IntArray  # each row's number in the input, rising
    positive_inferred: bool = False
    positive_sorts_last: bool = True
    classes: int = 2


@dataclass(frozen=True)
class Protocol:
    """How the rows are used. All of it is fixed before they are seen."""

    declarations: Declarations = field(default_factory=Declarations)
    reference_rows: int | None = None
    folds: int = 0
    delta: float = 0.05
    seed: int = 0
    halves: int = 0
    goal: Goal = field(default_factory=Goal)
    columns_from_rows: bool = False  # whether a column is listed because some row has it
    searches: Mapping[str, int] = field(default_factory=dict)  # versions; by default the newest
    claims: Sequence[str] = tuple(CLAIMS)  # the kinds that candidates make
    adds_risk_score: bool = False  # if there are halves and two classes, and there is no goal

    @property
    def fits_on_training_rows(self) -> bool:
        return self.declarations.scaling == "train"


@dataclass(frozen=True)
class Problem:
    """All the rows of a run, each with its role. Learners get only the samples cut from it."""

    raw: RawRows
    labels: IntArray
    ids: IntArray
    roles: Roles
    preprocessing: Preprocessing
    terms: Terms
    protocol: Protocol

    @property
    def seed(self) -> int:
        return self.protocol.seed

    @property
    def positive(self) -> BoolArray:
        return np.asarray(self.labels == 1)

    @cached_property
    def shape(self) -> Shape:
        m, test = len(self.roles.rows(Role.TRAIN)), len(self.roles.rows(Role.TEST))
        coordinates = len(self.preprocessing.coordinates())
        columns, classes = len(self.raw.names), self.terms.classes
        return Shape(m, m + test, columns, coordinates, classes, self.raw.width - columns)

    @property
    def half_shape(self) -> Shape:
        """About that of each half's training part."""
        m = max(int((self.roles.role != Role.TEST).sum()) // 2, 1)
        return replace(self.shape, m=m, rows=m)

    def parts(self, split: AnySplit) -> Parts:
        return split.parts(self.roles.role, self.labels, self.seed)

    def half(self, number: int) -> Parts:
        return self.parts(Budget(self.terms).track_of(number).splits[number])

    def sample(self, fold: int = ALL_ROWS, most: int | None = None) -> Sample:
        """The rows for one fold. `most` cuts each part short, which is enough to compile on."""
        train = self.roles.rows(Role.TRAIN)
        left_out = (self.roles.fold[train] == fold) & (fold != ALL_ROWS)
        parts = [train[~left_out], train[left_out], self.roles.rows(Role.TEST)]
        parts = [part[:most] for part in parts]
        rows = np.concatenate(parts)
        reference = _fitting_rows(self.roles, self.protocol)[:most]
        return Sample(
            raw=self.raw.take(rows),
            labels=self.labels[rows],
            ids=self.ids[rows],
            part=np.repeat(np.arange(len(Part), dtype=np.uint8), [len(part) for part in parts]),
            m=len(parts[Part.TRAIN]),
            reference=self.raw.take(reference),
            # Under `train` scaling they include the validation rows.
            reference_labels=None
            if self.protocol.fits_on_training_rows
            else self.labels[reference],
            preprocessing=self.preprocessing,
            shape=self.shape,
            seed=self.seed,
            positive_inferred=self.terms.positive_inferred,
            confidence_nats=Budget(self.terms).steering_nats,
        )


def prepare(examples: Examples, learners: Sequence[AnyLearner], protocol: Protocol) -> Problem:
    """Raise ValueError if the protocol does not suit these rows or learners."""
    protocol.declarations.check(examples.raw)
    others = np.flatnonzero(~examples.test)
    for learner in learners:
        if examples.positive_inferred and learner.needs().named_positive:
            raise ValueError(
                f"the settings of {learner.name} speak of the positive class, and no label is a "
                "conventional one. Name it with --positive VALUE"
            )
        learner.check(
            examples.raw.take(others[:0]), protocol.declarations.scaling, examples.classes
        )
    reference_rows = _reference_rows(examples.raw.take(others), learners, protocol)
    if len(others) - reference_rows < max(protocol.folds, 1):
        raise ValueError(
            f"{max(len(others) - reference_rows, 0)} rows are left to train on, after "
            f"{examples.test.sum()} test rows and {reference_rows} reference rows"
            + (f", too few for {protocol.folds} folds. Lower those" if protocol.folds else "")
        )
    roles = draw_roles(examples.test, reference_rows, protocol.folds, protocol.seed)
    risk = _plain_risk_plan(examples, learners, protocol)
    aims = dict.fromkeys([Aim.ERROR, (risk or protocol.goal).aim])
    claims = claim_stakes(protocol.claims, aims)
    terms = Terms(
        delta=protocol.delta,
        learners=len(learners),
        certified=not (protocol.fits_on_training_rows or protocol.columns_from_rows),
        positive_inferred=examples.positive_inferred,
        positive_sorts_last=examples.positive_sorts_last or not protocol.halves,
        classes=examples.classes,
        halves=protocol.halves,
        stakes={learner.name: learner.traits.stake for learner in learners if protocol.halves},
        goal=_goal_plan(examples, learners, protocol, claims[protocol.goal.aim]),
        risk=risk,
        claims=claims,
        columns_from_rows=protocol.columns_from_rows,
    )
    fitted = protocol.declarations.fit(examples.raw.take(_fitting_rows(roles, protocol)))
    labels = np.asarray(examples.labels, np.int16)
    return Problem(examples.raw, labels, examples.ids, roles, fitted, terms, protocol)


def _goal_plan(
    examples: Examples,
    learners: Sequence[AnyLearner],
    protocol: Protocol,
    claims: Mapping[str, int],
) -> GoalPlan | None:
    if not protocol.goal:
        return None
    if examples.classes > 2:
        raise ValueError(f"a goal needs two classes, and the label has {examples.classes}")
    if examples.positive_inferred and not protocol.goal.risk:
        raise ValueError("a goal needs a positive class that is named or conventional")
    labels = examples.labels[~examples.test]
    return plan_goal(protocol.goal, learners, labels, protocol.delta, claims, protocol.searches)


def _plain_risk_plan(
    examples: Examples, learners: Sequence[AnyLearner], protocol: Protocol
) -> GoalPlan | None:
    wanted = protocol.adds_risk_score and protocol.halves and not protocol.goal
    able = examples.classes == 2 and any(each.name in RISK_PLAN.learners for each in learners)
    return RISK_PLAN if wanted and able else None


def _fitting_rows(roles: Roles, protocol: Protocol) -> IntArray:
    return roles.rows(Role.TRAIN if protocol.fits_on_training_rows else Role.REFERENCE)


def _reference_rows(rows: RawRows, learners: Sequence[AnyLearner], protocol: Protocol) -> int:
    declarations = protocol.declarations
    needed = any(
        learner.needs().reference_rows for learner in learners
    ) or declarations.needs_reference(
        rows, any(learner.traits.uses_categories for learner in learners)
    )
    if protocol.fits_on_training_rows or not needed or not rows.names:  # bits need no fitting
        return 0
    if protocol.reference_rows is None:
        return default_reference_rows(len(rows))
    return protocol.reference_rows
