"""The classifier: a table of points that a person can add up on paper."""

import math
from typing import Any

from pydantic import SerializerFunctionWrapHandler, field_serializer

from scmlearn.data.preprocessing import Preprocessing
from scmlearn.forms.risk_card import RiskCard
from scmlearn.forms.tally import ClassTallies, Tally
from scmlearn.learners.classifier import Classifier

MOST_POINTS = 10


class TableOfPoints(Classifier):
    """Two classes have one total and a cut-off. More have a total each, and the highest wins."""

    tally: Tally | RiskCard | ClassTallies

    @field_serializer("tally", mode="wrap")
    def _message(self, tally: Tally | ClassTallies, dump: SerializerFunctionWrapHandler) -> Any:
        """The form's `shape` is no part of the message."""
        return {name: value for name, value in dump(tally).items() if name != "shape"}

    @property
    def size(self) -> int:
        return self.tally.size

    def form(self, preprocessing: Preprocessing) -> Tally | ClassTallies:
        return self.tally

    def with_cutoff(self, cutoff: float) -> "TableOfPoints | None":
        if isinstance(self.tally, ClassTallies):
            return None
        return TableOfPoints(
            tally=type(self.tally)(**dict(self.tally) | {"cutoff": math.floor(cutoff)})
        )
