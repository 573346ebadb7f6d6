"""Count a model's errors on a split, and make its claims. No learner has a part in this."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from scmlearn.certificates.budget import Budget, Share
from scmlearn.certificates.goals import Goal
from scmlearn.claims import counted_claims
from scmlearn.claims.claim import Answers, Claim, Trial
from scmlearn.data.draws import Role
from scmlearn.data.sample import Part
from scmlearn.fitted import Fitted
from scmlearn.search.problem import Problem
from scmlearn.search.table import error_counts
from scmlearn.splits import AnySplit


@dataclass(frozen=True)
class Certified:
    """A model, and the evidence for it."""

    fitted: Fitted
    split: AnySplit
    claims: tuple[Claim, ...]
    counts: dict[str, Any]  # by their columns in the results


def certify_on_half(fitted: Fitted, half: int, weight: float, problem: Problem) -> Certified:
    """Raise Unproven if the held-out rows do not bear out the model's goal."""
    track = Budget(problem.terms).track_of(half)
    return certify_on(fitted, track.splits[half], track.claim_shares(weight), track.goal, problem)


def certify_on(
    fitted: Fitted, split: AnySplit, shares: Mapping[str, Share], goal: Goal, problem: Problem
) -> Certified:
    """Make the claims of these kinds on the rows that the split holds out."""
    parts = problem.parts(split)
    answers = Answers.of(fitted, problem.raw, problem.labels)
    held_out = answers.take(parts.held_out)
    trial = Trial(fitted, held_out, goal, problem.seed)
    claims = counted_claims(trial, shares)
    fitted = replace(fitted, form=fitted.form.with_estimate(held_out.scores, held_out.labels))

    counts = {"m": len(parts.training), "valid_rows": len(parts.held_out)}
    wrong, positive = answers.said != answers.labels, problem.positive
    each_part = parts.training, parts.held_out, problem.roles.rows(Role.TEST)
    for part, rows in zip(Part, each_part, strict=True):
        if len(rows):
            by_y = np.bincount(positive[rows][wrong[rows]], minlength=2)
            counts |= {n: int(v) for n, v in error_counts(part, by_y, fitted.classes).items()}
    if fitted.classes == 2:
        counts["m_positives"] = int(positive[parts.training].sum())
        counts["valid_positives"] = int(positive[parts.held_out].sum())
    return Certified(fitted, split, claims, counts)
