"""What a run's own rows show of a model, beyond its promise, and what to beware of."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.wording import ClassNames, counted
from scmlearn.certificates.betting import observed_auc
from scmlearn.claims.claim import Answers
from scmlearn.claims.error import ErrorBound
from scmlearn.claims.findings import Finding
from scmlearn.data.draws import Role
from scmlearn.forms import RiskCard
from scmsweep.models.predictor import Predictor
from scmsweep.models.validation.evaluation_words import reason
from scmsweep.models.validation.verdicts import verdicts_of
from scmsweep.results.run import SPENT_AGAIN, Selection
from scmsweep.results.within_reach import lower_goal
from scmsweep.sweeping.cautions import repeated_test_rows


@dataclass(frozen=True)
class Findings:
    selection: Selection

    def seen(self) -> Iterator[str]:
        """What is seen among the rows that certify it, and among the test rows."""
        model, problem = self._model, self.selection._run._store.problem
        yield from model.file.promise.evidence(model.file.trained_on)
        if problem.terms.classes > 2 or any(isinstance(c, ErrorBound) for c in model.file.claims):
            parts = problem.parts(model.file.split)
            place = "those unseen" if len(parts.held_out) else "the training"
            yield f"Of {place} rows, it misses {self._misses(self._answers(parts.certifying))}."
        if len(labels := self._test.labels):
            yield (
                f"Of the {counted(len(labels), 'test row')}, it gets {self._test.errors:,} wrong "
                f"({self._test.errors / len(labels):.1%}). It misses {self._misses(self._test)}."
            )
        if isinstance(model.form, RiskCard) and {0, 1} <= set(labels.tolist()):
            auc = observed_auc(*(self._test.totals[labels == code] for code in (1, 0)))
            yield f"Its AUC on the test rows is {auc:.3f}."

    def cautions(self) -> Iterator[str]:
        """Those that go with the model wherever it is shown."""
        model, best = self._model, self.selection.best
        yield from model.cautions()
        yield from lower_goal(self.selection)
        if self.test_rows_were_trained_on:
            yield "Warning: the test table repeats training rows, so its errors look too few."
        if broken := self.broken_bounds:
            more = f" In all, {len(broken)} of its bounds are broken." if broken[1:] else ""
            yield (
                "Warning: the test rows break this model's promise, so they probably come from "
                f"another source. {reason(broken[0])}{more}"
            )
        majority = model.training.majority_errors("train")
        if best["half"] is None and best["train_errors"] == majority and best["size"]:
            yield "On the training rows it does no better than a constant answer."
        if self.selection._by_class is not None:
            yield SPENT_AGAIN

    @cached_property
    def broken_bounds(self) -> list[Finding]:
        """Those of the promise that the test rows contradict by more than chance."""
        promise = self.selection._promise
        verdicts = verdicts_of(promise, self._test, level=promise.words.delta)
        return [each for claim in verdicts for each in claim.bounds if each.verdict == "broken"]

    @cached_property
    def test_rows_were_trained_on(self) -> bool:
        """Whether a separate test table has more of the training rows than chance would give."""
        problem = self.selection._run._store.problem
        if self._model.training.fingerprint.test_sha256 is None or not problem.raw.names:
            return False
        test = problem.roles.role == Role.TEST
        parts = (problem.raw.take(np.flatnonzero(rows)) for rows in (~test, test))
        return bool(repeated_test_rows(*parts))

    @property
    def _model(self) -> Predictor:
        return self.selection.model._predictor

    @cached_property
    def _test(self) -> Answers:
        return self._answers(self.selection._run._store.problem.roles.rows(Role.TEST))

    def _answers(self, rows: IntArray) -> Answers:
        problem = self.selection._run._store.problem
        return Answers.of(self._model.fitted, problem.raw.take(rows), problem.labels[rows])

    def _misses(self, answers: Answers) -> str:
        """The last class comes first, which of two is the positive one."""
        names = self._model.training.class_names
        counts = ((code, *answers.in_class(code)) for code in reversed(range(len(names.names))))
        return ", ".join(
            f"{k:,} of {n:,} {_cases_of(names, code)} ({k / n:.1%})" for code, n, k in counts if n
        )


def _cases_of(names: ClassNames, code: int) -> str:
    bare, full = names.of(code), names.in_full(code)
    return bare if bare == full else f"with {full}"
