"""A short list of rules, any one of which decides the class."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal, Protocol, Self

import numpy as np
from pydantic import Field

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.record import Record
from scmlearn.basics.wording import ClassNames, aligned, written
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import RawRows
from scmlearn.forms.conditions import Condition
from scmlearn.forms.form import Form
from scmlearn.forms.presence import MISSING_IS_ABSENT, Presence
from scmlearn.forms.tied_sum import TiedSum


class Decided(Record):
    """The training rows for which one rule is the first that holds."""

    rows: int
    wrong: int


class Fill(Record):
    """What a missing number counts as."""

    column: str
    value: float


class Clause(Protocol):
    """A rule whose `str` can stand in a sentence."""

    def negated(self) -> Self: ...


class RuleList(Form, ABC):
    """The class is `label` if any rule holds, and otherwise the other of the two."""

    label: int = Field(ge=0, le=1)
    decides: tuple[Decided, ...] = ()  # if counted: for each rule, and last for the rows left

    @abstractmethod
    def notes(self) -> list[str]:
        """What a reader needs beside the rules."""

    def _lines(self, rules: Sequence[Clause], classes: ClassNames) -> list[str]:
        covered, other = classes.of(self.label), classes.of(1 - self.label)
        if not rules:
            return [f"always {other}: no rule does enough better"]
        if self.label:
            headline = classes.rule(" or ".join(map(self._words, rules)))
        else:
            headline = classes.rule(" and ".join(self._words(rule.negated()) for rule in rules))
        if not self.decides:
            return [headline, *self.notes()]
        steps = [*((self._words(rule), covered) for rule in rules), ("otherwise", other)]
        table = [
            (words, label, f"{decided.rows:,}", f"{decided.wrong:,}")
            for (words, label), decided in zip(steps, self.decides, strict=True)
        ]
        header = ("the first that holds", "says", "training rows", "wrong")
        return [headline, *aligned([header, *table]), *self.notes()]

    def _words(self, rule: Clause) -> str:
        return str(rule)


class Rules(RuleList):
    """Each rule is a condition on one column."""

    shape: Literal["rules"] = "rules"
    conditions: tuple[Condition, ...]
    fills: tuple[Fill, ...] = ()  # printed in place of "or missing", which would not join
    scored_by: TiedSum | None = None  # the scorecard of one term that the rule amounts to

    @property
    def columns(self) -> set[str]:
        return {condition.column for condition in self.conditions}

    @property
    def size(self) -> int:
        return len(self.conditions)

    def predict(self, rows: RawRows) -> IntArray:
        decided = np.zeros(len(rows), np.bool_)
        for condition in self.conditions:
            decided |= condition.holds(rows)
        return np.where(decided, self.label, 1 - self.label)

    def score(self, rows: RawRows) -> FloatArray | None:
        return self.scored_by.score(rows) if self.scored_by else None

    @property
    def score_cutoff(self) -> float:
        return self.scored_by.score_cutoff if self.scored_by else 0.0

    def describe(self, classes: ClassNames) -> list[str]:
        return self._lines(self.conditions, classes)

    def notes(self) -> list[str]:
        if self.conditions and all(isinstance(each, Presence) for each in self.conditions):
            return [MISSING_IS_ABSENT]
        fills = [f"{fill.column} as {written(self._shortened(fill))}" for fill in self.fills]
        return [f"Count a missing {', '.join(fills)}."] if fills else []

    def _shortened(self, fill: Fill) -> float:
        """The mean of two middle values ends in noise, which matters only beside a cut."""
        short = float(f"{fill.value:.15g}")
        cuts = [condition.cut for condition in self.conditions if condition.column == fill.column]
        return short if all((short > cut) == (fill.value > cut) for cut in cuts) else fill.value

    def _words(self, rule: Clause) -> str:
        if isinstance(rule, Condition) and any(fill.column == rule.column for fill in self.fills):
            rule = rule.model_copy(update={"if_missing": False})
        return str(rule)


def fills_of(conditions: Sequence[Condition], preprocessing: Preprocessing) -> tuple[Fill, ...]:
    """For the numeric columns of these conditions, in the table's order."""
    used = {condition.column for condition in conditions}
    return tuple(
        Fill(column=feature.name, value=feature.fill)
        for feature in preprocessing.features
        if feature.name in used and feature.type == "numeric"
    )
