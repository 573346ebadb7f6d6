"""The list of learners, and all that a learner from outside the package needs to import.

Nothing else outside a learner's own modules names it.
"""

from scmlearn.basics.record import Record
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Sample, Shape
from scmlearn.forms import ClassTallies, Form, Rules, Tally, Tree, WeightedSum
from scmlearn.forms.conditions import Condition
from scmlearn.forms.tally import Item
from scmlearn.forms.tree import Leaf, Question
from scmlearn.forms.weighted_sum import Summand
from scmlearn.learners.classifier import Classifier
from scmlearn.learners.cover.scm1 import Scm1
from scmlearn.learners.cover.scm2 import Scm2
from scmlearn.learners.cover.stumps import Stumps
from scmlearn.learners.grid import Block, Grid
from scmlearn.learners.ivm import Ivm
from scmlearn.learners.points import Points
from scmlearn.learners.proposing import BestOfGrid, HalfSearch, Proposal
from scmlearn.learners.protocol import AnyLearner, Learner, Mismatch, Trained
from scmlearn.learners.scorecard import Scorecards
from scmlearn.learners.traits import Needs, Traits
from scmlearn.learners.tree import Trees

__all__ = [
    "LEARNERS",
    "BestOfGrid",
    "Block",
    "ClassTallies",
    "Classifier",
    "Condition",
    "Form",
    "Grid",
    "HalfSearch",
    "Item",
    "Leaf",
    "Learner",
    "Mismatch",
    "Needs",
    "Preprocessing",
    "Proposal",
    "Question",
    "RawRows",
    "Record",
    "Rules",
    "Sample",
    "Shape",
    "Summand",
    "Tally",
    "Trained",
    "Traits",
    "Tree",
    "WeightedSum",
]

_IN_ORDER: list[type[AnyLearner]] = [Scm2, Scm1, Ivm, Stumps, Scorecards, Points, Trees]

LEARNERS = {learner.name: learner for learner in _IN_ORDER}
