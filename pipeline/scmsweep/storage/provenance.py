"""What run folders and model files both record about where their classifiers came from."""

from typing import Any, Self

import numpy as np
from pydantic import Field

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.record import Record
from scmlearn.basics.wording import ClassNames
from scmlearn.certificates.budget import Terms
from scmlearn.claims.promise import Wording
from scmlearn.data.draws import Role
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.search.problem import Problem
from scmsweep.reading import AnyClasses, Schema

LabelValue = bool | int | float | str


class Fingerprint(Record):
    rows: int
    sha256: str  # of the labelled rows' features and classes
    layout_sha256: str  # of their numbers in the input, and their groups
    test_sha256: str | None = Field(None, pattern="^[0-9a-f]{64}$")  # of a separate test table
    labels_sha256: str | None = None  # of a packed table: all that its model can see of it again


class TwoCounts(Record):
    negative: int
    positive: int

    @classmethod
    def of(cls, labels: IntArray) -> Self:
        return cls(negative=int((labels == 0).sum()), positive=int((labels == 1).sum()))

    @property
    def by_class(self) -> tuple[int, ...]:
        return self.negative, self.positive

    @property
    def total(self) -> int:
        return self.negative + self.positive


class ManyCounts(Record):
    by_class: tuple[int, ...]
    total: int  # test rows can have labels that are no class


ClassCounts = TwoCounts | ManyCounts


def counts_by_role(problem: Problem) -> dict[str, ClassCounts]:
    labels, roles, classes = problem.labels, problem.roles, problem.terms.classes
    return {role.name.lower(): _class_counts(labels[roles.rows(role)], classes) for role in Role}


def _class_counts(labels: IntArray, classes: int) -> ClassCounts:
    if classes == 2:
        return TwoCounts.of(labels)
    by_class = np.bincount(labels[labels >= 0], minlength=classes)
    return ManyCounts(by_class=tuple(by_class.tolist()), total=len(labels))


class Provenance(Record):
    config: dict[str, Any]
    fingerprint: Fingerprint
    input: Schema
    classes: AnyClasses
    label_values: tuple[LabelValue, ...]  # by class code, for Python
    counts: dict[str, ClassCounts]  # of the reference, train and test rows
    terms: Terms
    preprocessing: Preprocessing
    warnings: tuple[str, ...] = ()  # reasons, found in the table, why a certificate may mislead
    unlabelled: int | None = Field(None, ge=0)  # rows left out; None if it was not recorded

    @property
    def class_names(self) -> ClassNames:
        return ClassNames(self.classes.names, self.input.label)

    @property
    def known_by_class(self) -> list[int]:
        """Each class's rows that are not test rows."""
        train, reference = self.counts["train"].by_class, self.counts["reference"].by_class
        return list(map(sum, zip(train, reference, strict=True)))

    @property
    def known_rows(self) -> int:
        return sum(self.known_by_class)

    @property
    def majority(self) -> int:
        """The code of the training rows' commonest class."""
        return int(np.argmax(self.counts["train"].by_class))

    def majority_errors(self, role: str) -> int:
        """The errors of always giving that class."""
        return self.counts[role].total - self.counts[role].by_class[self.majority]

    @property
    def wording(self) -> Wording:
        return Wording(
            self.terms.delta,
            self.class_names,
            self.counts["train"].by_class,
            self.config["data"].get("group"),
            self.terms.columns_from_rows,
            self.unlabelled or 0,
            by_hand=not self.terms.learners,
        )
