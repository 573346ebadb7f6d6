"""A form that speaks in the run's class codes."""

from dataclasses import dataclass, replace

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.wording import ClassNames
from scmlearn.data.rows import RawRows
from scmlearn.forms import Form, presence
from scmlearn.forms.legend import NO_LEGEND, Legend


@dataclass(frozen=True)
class Fitted:
    form: Form
    # The run's code of each of the form's classes. A half lists its classes for itself, so it may
    # know fewer, or take the other one as positive.
    codes: tuple[int, ...]
    classes: int  # in the run

    def predict(self, rows: RawRows) -> IntArray:
        return np.take(self.codes, self.form.predict(rows))

    def own_names(self, classes: ClassNames) -> ClassNames:
        """The names that go with the form's own codes."""
        return ClassNames(tuple(map(classes.of, self.codes)), classes.label)

    def in_words_of_presence(self) -> "Fitted":
        """The same, for columns of 0s and 1s: it prints "present" and "absent"."""
        return replace(self, form=presence.in_words_of_presence(self.form))

    def describe(self, classes: ClassNames, legend: Legend = NO_LEGEND) -> list[str]:
        return self.form.describe_with(self.own_names(classes), legend)

    def score(self, rows: RawRows) -> FloatArray | None:
        """It rises with the run's positive class. With more classes it is scores[row, class]."""
        own = self.form.score(rows)
        if own is None:
            return None
        if self.classes == 2:
            return own if self.codes[1] == 1 else 0.0 - own
        if own.ndim == 1:
            own = np.column_stack([np.full(len(own), self.form.score_cutoff), own])
        scores = np.full((len(rows), self.classes), -np.inf)
        scores[:, self.codes] = own
        return scores

    def margin(self, rows: RawRows) -> FloatArray | None:
        """The score, moved so that it is above 0 exactly where the prediction is positive."""
        scores = self.score(rows)
        if scores is None:
            return None
        if self.classes > 2:  # a class that the form lacks comes last, but not at −∞
            lowest = scores[:, self.codes].min(axis=1, keepdims=True)
            return np.where(np.isneginf(scores), lowest - 1, scores)
        margin = scores - self.form.score_cutoff * (1 if self.codes[1] == 1 else -1)
        tiny = np.finfo(np.float64).tiny
        return np.where(self.predict(rows), np.maximum(margin, tiny), np.minimum(margin, 0.0))

    def probability(self, rows: RawRows) -> FloatArray | None:
        """Of the run's positive class."""
        own = self.form.probability(rows)
        return own if own is None or self.codes[1] == 1 else 1 - own
