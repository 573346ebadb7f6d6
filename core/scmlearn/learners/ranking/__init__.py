"""Tables of points that rank well: a smooth teacher is fitted, and a table then imitates it."""

from typing import Any

from scmlearn.learners.proposing import HalfSearch
from scmlearn.learners.protocol import AnyLearner, UnknownSearch
from scmlearn.learners.ranking.card import RiskSearch
from scmlearn.learners.ranking.search import ranking_table

__all__ = ["RISK_LEARNER", "RISK_SEARCH", "RISK_SEARCHES", "ranking_table", "risk_search"]

RISK_LEARNER = "points"  # whose settings a risk score obeys
RISK_SEARCH = "risk"  # its name in `versions.searches`
RISK_SEARCHES = (RiskSearch,)  # versions 1, 2, …


def risk_search(learner: AnyLearner, version: int) -> HalfSearch[Any]:
    if not 1 <= version <= len(RISK_SEARCHES):
        raise UnknownSearch(
            f"this package has no version {version} of the search for risk scores: its newest is "
            f"{len(RISK_SEARCHES)}"
        )
    return RISK_SEARCHES[version - 1](learner)
