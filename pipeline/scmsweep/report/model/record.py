"""How a model did on each part of the run's rows."""

from dataclasses import dataclass

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.data.draws import Role
from scmlearn.search.problem import Problem
from scmsweep.models.predictor import Predictor
from scmsweep.report.model.rates import Answered, Rates, observed_rates


@dataclass(frozen=True)
class Confusion:
    part: str  # "test", "held-out" or "training"
    counts: list[list[int]]  # [true class][the model's answer]
    strangers: int  # rows whose label is none of the classes, and so are errors

    @property
    def rows(self) -> int:
        return int(np.sum(self.counts)) + self.strangers

    @property
    def errors(self) -> int:
        return self.rows - int(np.trace(self.counts))


@dataclass(frozen=True)
class Record:
    confusions: list[Confusion]  # the most telling part comes first
    rates: Rates
    rated_parts: list[str]
    by_class: bool  # whether the held-out rows were drawn class by class, as for a least rate


def record_of(model: Predictor, problem: Problem) -> Record:
    """The rates use the rows that the model was not trained on, if there are any."""
    parts, classes = _parts(model, problem), problem.terms.classes
    used = problem.raw.only(model.training.preprocessing.names)
    answers = model.predict(used)
    confusions = [
        _confusion(part, problem.labels[rows], answers[rows], classes)
        for part, rows in parts.items()
    ]
    rated = [part for part in parts if part != "training"] or ["training"]
    if model.training.fingerprint.test_sha256 and "held-out" in rated:
        rated = ["held-out"]  # a separate table may have another source
    rows = np.concatenate([parts[part] for part in rated])
    raw = used.take(rows)
    scores = model.form.score(raw)
    by_class = not model.file.split.keeps_class_shares
    weights = _restoring(problem, rows) if by_class else np.ones(classes)
    answered = Answered(raw, problem.labels[rows], answers[rows], scores, weights)
    return Record(confusions, observed_rates(model.form, answered), rated, by_class)


def _restoring(problem: Problem, rows: IntArray) -> FloatArray:
    """Weights that give these rows the classes' shares of the whole table."""
    return np.bincount(problem.labels) / np.maximum(
        np.bincount(problem.labels[rows], minlength=2), 1
    )


def _parts(model: Predictor, problem: Problem) -> dict[str, IntArray]:
    own = problem.parts(model.file.split)
    test = problem.roles.rows(Role.TEST)
    parts = {"test": test, "held-out": own.held_out, "training": own.training}
    return {part: rows for part, rows in parts.items() if len(rows)}


def _confusion(part: str, labels: IntArray, answers: IntArray, classes: int) -> Confusion:
    counts, known = np.zeros((classes, classes), np.int64), labels >= 0
    np.add.at(counts, (labels[known], answers[known]), 1)
    return Confusion(part, counts.tolist(), int((~known).sum()))
