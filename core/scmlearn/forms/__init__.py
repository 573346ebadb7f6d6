"""What a model is: plain data in the user's units, which predicts and prints with no learner."""

from typing import Annotated

from pydantic import Field

from scmlearn.forms.balls import BallRules
from scmlearn.forms.form import Form
from scmlearn.forms.gaussian_process import GaussianProcess
from scmlearn.forms.risk_card import RiskCard
from scmlearn.forms.rules import Rules
from scmlearn.forms.tally import ClassTallies, Tally
from scmlearn.forms.tied_sum import TiedSum
from scmlearn.forms.tree import Tree
from scmlearn.forms.weighted_sum import WeightedSum

# The package's own forms. Dump one with its defaults, since `shape` is one of them.
# A `TiedSum` is a `WeightedSum` and a `RiskCard` is a `Tally`, so test for those two first.
AnyForm = Annotated[
    Rules
    | BallRules
    | Tree
    | Tally
    | RiskCard
    | ClassTallies
    | TiedSum
    | WeightedSum
    | GaussianProcess,
    Field(discriminator="shape"),
]

__all__ = [
    "AnyForm",
    "BallRules",
    "ClassTallies",
    "Form",
    "GaussianProcess",
    "RiskCard",
    "Rules",
    "Tally",
    "TiedSum",
    "Tree",
    "WeightedSum",
]
