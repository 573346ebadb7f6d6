"""Which search a learner runs on a track, and which version of it."""

from typing import Any

from scmlearn.certificates.goals import Aim
from scmlearn.learners.proposing import HalfSearch
from scmlearn.learners.protocol import AnyLearner
from scmlearn.learners.ranking import RISK_SEARCH, RISK_SEARCHES, risk_search
from scmlearn.search.problem import Protocol


def version_in_run(learner: AnyLearner, aim: Aim, protocol: Protocol) -> int:
    if aim is Aim.RISK:
        return protocol.searches.get(RISK_SEARCH, len(RISK_SEARCHES))
    return protocol.searches.get(learner.name, learner.search_version)


def search_for(learner: AnyLearner, aim: Aim, version: int) -> HalfSearch[Any]:
    """Raise UnknownSearch if this package lacks that version."""
    if aim is Aim.RISK:
        return learner.search().adapt(risk_search(learner, version))
    search = learner.search(version)
    return search if aim is Aim.ERROR else search.for_goal()


def search_in_run(learner: AnyLearner, aim: Aim, protocol: Protocol) -> HalfSearch[Any]:
    return search_for(learner, aim, version_in_run(learner, aim, protocol))
