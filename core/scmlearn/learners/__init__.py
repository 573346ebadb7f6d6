"""The list of learners. Nothing else outside a learner's own modules names it."""

from scmlearn.learner import AnyLearner
from scmlearn.learners.ivm import Ivm
from scmlearn.learners.scm1 import Scm1
from scmlearn.learners.scm2 import Scm2
from scmlearn.learners.scorecard import Scorecards
from scmlearn.learners.stumps import Stumps

_IN_ORDER: list[type[AnyLearner]] = [Scm2, Scm1, Ivm, Stumps, Scorecards]

LEARNERS = {learner.name: learner for learner in _IN_ORDER}
