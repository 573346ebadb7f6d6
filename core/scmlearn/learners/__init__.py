"""The list of learners. Nothing else outside a learner's own modules names it."""

from scmlearn.learners.cover.scm1 import Scm1
from scmlearn.learners.cover.scm2 import Scm2
from scmlearn.learners.cover.stumps import Stumps
from scmlearn.learners.ivm import Ivm
from scmlearn.learners.points import Points
from scmlearn.learners.protocol import AnyLearner
from scmlearn.learners.scorecard import Scorecards
from scmlearn.learners.tree import Trees

_IN_ORDER: list[type[AnyLearner]] = [Scm2, Scm1, Ivm, Stumps, Scorecards, Points, Trees]

LEARNERS = {learner.name: learner for learner in _IN_ORDER}
