"""What run folders and model files both record about where their classifiers came from."""

from typing import Any

from scmlearn.basics.record import Record
from scmlearn.basics.wording import ClassNames
from scmlearn.certificates.budget import Terms
from scmlearn.data.preprocessing import Preprocessing
from scmsweep.reading.classes import Classes
from scmsweep.reading.schema import Schema

LabelValue = bool | int | float | str


class Fingerprint(Record):
    rows: int
    sha256: str  # of the labelled rows' features and classes
    layout_sha256: str  # of their numbers in the input, and their groups
    test_sha256: str | None = None  # of a separate table of test rows


class ClassCounts(Record):
    negative: int
    positive: int

    @property
    def total(self) -> int:
        return self.negative + self.positive


class Provenance(Record):
    config: dict[str, Any]
    fingerprint: Fingerprint
    input: Schema
    classes: Classes
    label_values: tuple[LabelValue, LabelValue]  # the negative and positive class, for Python
    counts: dict[str, ClassCounts]  # of the reference, train and test rows
    terms: Terms
    preprocessing: Preprocessing
    warnings: tuple[str, ...] = ()  # reasons, found in the table, why a certificate may mislead

    @property
    def class_names(self) -> ClassNames:
        return ClassNames((self.classes.negative, self.classes.positive), self.input.label)

    @property
    def majority_is_positive(self) -> bool:
        return self.counts["train"].positive > self.counts["train"].negative

    def majority_errors(self, role: str) -> int:
        """The errors of always giving the training rows' commoner class."""
        counts = self.counts[role]
        return counts.negative if self.majority_is_positive else counts.positive
