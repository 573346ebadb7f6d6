"""Train a half's model again, which shows that it owes nothing to the held-out rows."""

from typing import Any

from scmlearn.learners.protocol import AnyLearner, Mismatch, UnknownSearch
from scmlearn.search.halves import certified_candidates
from scmlearn.search.problem import Problem
from scmlearn.search.winners import Decoded, FromHalf


def retrain(
    learner: AnyLearner, origin: FromHalf, problem: Problem
) -> tuple[Decoded, dict[str, Any]]:
    """The model and its row, from the version of the search that the model names."""
    try:
        learner.search(origin.search_version)
        found = list(certified_candidates(learner, problem, origin.half))
    except UnknownSearch as error:
        raise Mismatch(
            f"{error}, so the model cannot be trained again. --recount-only checks the rest"
        ) from None
    for candidate, certified, row in found:
        if row["rank"] == origin.rank:
            return Decoded(candidate, FromHalf.of(row), certified), row
    raise Mismatch(f"{learner.name} has no candidate {origin.rank} on half {origin.half}")
