"""A learner's classifier, with all that turns it into a form."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from scmlearn.data.preprocessing import Preprocessing
from scmlearn.fitted import Fitted
from scmlearn.learners.classifier import Classifier


@dataclass(frozen=True)
class Candidate:
    classifier: Classifier
    preprocessing: Preprocessing
    codes: tuple[int, ...]  # as in `Fitted`
    classes: int

    @cached_property
    def fitted(self) -> Fitted:
        return Fitted(self.classifier.form(self.preprocessing), self.codes, self.classes)

    def with_cutoff(self, cutoff: float) -> Self:
        """One that has no cut-off stays as it is."""
        return replace(self, classifier=self.classifier.with_cutoff(cutoff) or self.classifier)
