"""The learners of packed rows. Each stands in for the ordinary one of its name."""

from scmlearn.learners.protocol import AnyLearner
from scmlearn.learners.wide.points import BitPoints
from scmlearn.learners.wide.stumps import BitStumps
from scmlearn.learners.wide.tree import BitTrees

_IN_ORDER: list[type[AnyLearner]] = [BitStumps, BitPoints, BitTrees]

PACKED_LEARNERS = {learner.name: learner for learner in _IN_ORDER}
