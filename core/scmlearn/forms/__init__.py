"""What a classifier is, as plain data in the user's units: its words and exports come from this.

A class is named by its code. Of two classes, 0 is the negative one and 1 the positive.
"""

from scmlearn.forms.balls import BallRules
from scmlearn.forms.rules import Rules
from scmlearn.forms.tally import ClassTallies, Tally
from scmlearn.forms.tree import Tree
from scmlearn.forms.weighted_sum import WeightedSum

# A `TiedSum` is a `WeightedSum`, so code that tells the two apart must test for it first.
Form = Rules | BallRules | Tree | Tally | ClassTallies | WeightedSum
