"""Train a half's model again, which shows that it owes nothing to the held-out rows."""

from typing import Any

from scmlearn.certificates.budget import Budget
from scmlearn.forms import Form, RiskCard
from scmlearn.learners.protocol import AnyLearner, Mismatch, UnknownSearch
from scmlearn.search.halves import certified_candidates
from scmlearn.search.held_out import certify_on_half
from scmlearn.search.problem import Problem
from scmlearn.search.versions import search_for
from scmlearn.search.winners import Decoded, FromHalf


def retrain(
    learner: AnyLearner, origin: FromHalf, claimed: Form, problem: Problem
) -> tuple[Decoded, dict[str, Any]]:
    """The model and its row. Only a risk score's choice among its cut-offs is taken as claimed."""
    try:
        search_for(learner, Budget(problem.terms).track_of(origin.half).aim, origin.search_version)
        found = list(certified_candidates(learner, problem, origin.half))
    except UnknownSearch as error:
        raise Mismatch(
            f"{error}. So the model cannot be trained again, and --recount-only checks the rest"
        ) from None
    for candidate, certified, row in found:
        if row["rank"] != origin.rank:
            continue
        form = certified.fitted.form
        if isinstance(form, RiskCard) and claimed.score_cutoff + 1 in form.cutoffs:
            candidate = candidate.with_cutoff(claimed.score_cutoff)
            certified = certify_on_half(candidate.fitted, origin.half, row["weight"], problem)
        return Decoded(candidate, FromHalf.of(row), certified), row
    raise Mismatch(f"{learner.name} has no candidate {origin.rank} on half {origin.half}")
