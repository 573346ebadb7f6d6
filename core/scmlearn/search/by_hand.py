"""Certify a table of points that a person wrote. It is one candidate, with the whole of δ."""

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.certificates.budget import Budget, Terms
from scmlearn.certificates.goals import Aim, Goal
from scmlearn.data.draws import draw_roles
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import RawRows
from scmlearn.fitted import Fitted
from scmlearn.forms import RiskCard
from scmlearn.search.held_out import Certified, certify_on
from scmlearn.search.problem import Problem, Protocol
from scmlearn.splits import Fresh, Half


def card_problem(
    card: Fitted,
    raw: RawRows,
    labels: IntArray,
    preprocessing: Preprocessing,
    delta: float,
    seed: int,
) -> Problem:
    terms = Terms(
        delta=delta,
        learners=0,
        certified=False,
        positive_inferred=False,
        classes=card.classes,
        claims=_stakes(card),
    )
    roles = draw_roles(np.zeros(len(raw), np.bool_), 0, 0, seed)
    protocol = Protocol(delta=delta, seed=seed)
    return Problem(raw, labels, np.arange(len(raw)), roles, preprocessing, terms, protocol)


def certify_card(card: Fitted, split: Fresh | Half, problem: Problem) -> Certified:
    return certify_on(card, split, Budget(problem.terms).of_card, Goal(), problem)


def _stakes(card: Fitted) -> dict[Aim, dict[str, int]]:
    """They follow from the card alone. `verify` works them out again, so they never change."""
    stakes = {Aim.ERROR: {"error": 1}}
    if isinstance(card.form, RiskCard):
        tiers = {"tiers": 1} if card.form.tiers else {}
        stakes[Aim.RISK] = {"auc": 2, **tiers, "cutoffs": 1}
    return stakes
