"""Count a half's model again on its held-out rows, with no learner."""

from scmlearn.certificates.budget import Budget
from scmlearn.claims.claim import Unproven
from scmlearn.fitted import Fitted
from scmlearn.learners.protocol import Mismatch
from scmlearn.search.held_out import Certified, certify_on_half
from scmlearn.search.problem import Problem
from scmlearn.search.winners import FromHalf


def recount(fitted: Fitted, learner: str, origin: FromHalf, problem: Problem) -> Certified:
    """Its split, counts and claims. Raise Mismatch if it spends more of δ than the run gave."""
    budget = Budget(problem.terms)
    if origin.half not in budget.halves_of(learner):
        raise Mismatch(f"{learner} has no half {origin.half} in this run")
    if origin.weight > (most := budget.track_of(origin.half).on_split(learner).fraction):
        raise Mismatch(
            f"its weight is {origin.weight:g}, and {learner} has only {float(most):g} of delta on "
            f"half {origin.half}"
        )
    try:
        return certify_on_half(fitted, origin.half, origin.weight, problem)
    except Unproven as error:
        raise Mismatch(str(error)) from None
