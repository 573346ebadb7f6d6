"""Count a model's errors on new labelled rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.wording import counted
from scmlearn.certificates.plain_bounds import plain_binomial, plain_kl
from scmlearn.data.sample import UNSEEN
from scmlearn.data.splits import one_per_group
from scmsweep.errors import InputError
from scmsweep.models.outcomes import Outcomes, read_outcomes
from scmsweep.models.predictor import Predictor
from scmsweep.reading import ReadOptions, Source
from scmsweep.text.phrases import quoted


@dataclass(frozen=True)
class Errors:
    rows: int
    errors: int
    error_rate: float

    @classmethod
    def of(cls, truth: IntArray, said: IntArray) -> "Errors":
        errors = int((truth != said).sum())
        return cls(len(truth), errors, errors / len(truth))


@dataclass(frozen=True)
class TwoClassFigures:
    """They are all null with more than two classes."""

    true_positives: int | None = None
    false_positives: int | None = None
    true_negatives: int | None = None
    false_negatives: int | None = None
    sensitivity: float | None = None  # null also where the table has no row of that class
    specificity: float | None = None
    mean_cost: float | None = None  # if the run's goal is a cost


@dataclass(frozen=True, kw_only=True)
class Evaluation(TwoClassFigures, Errors):
    """The fields are the keys of `evaluate --json`.

    Where the promise is about one row of each group, so is every figure but `all_rows`.
    """

    majority_errors: int
    classes: tuple[str, ...]
    confusion: list[list[int]]  # [class, prediction]
    unseen_labels: int  # rows of no class in training, which are errors and not in `confusion`
    group: str | None  # the column, if one row of each group was taken
    all_rows: Errors
    delta: float
    test_bound: float | None  # Laviolette et al., Eq. 1; None if the rows do not allow one
    certificate: float | None
    promise: str
    notices: list[str]


def evaluate(model: Predictor, data: Source, options: ReadOptions | None = None) -> Evaluation:
    training, found = model.training, read_outcomes(model, data, options)
    truth, said, classes = found.truth, found.said, training.classes.names
    if not len(truth):
        raise InputError("the table has no labelled rows to evaluate on.")
    if found.groups is not None:
        chosen = one_per_group(found.groups, training.config["sweep"]["seed"])
        truth, said = truth[chosen], said[chosen]
    confusion = np.zeros((len(classes), len(classes)), np.int64)
    np.add.at(confusion, (truth[truth != UNSEEN], said[truth != UNSEEN]), 1)
    counts, nats = Errors.of(truth, said), -math.log(training.terms.delta)
    figures = _two_class_figures(confusion, model) if len(classes) == 2 else TwoClassFigures()
    obstacles = list(_reasons_for_no_bound(model, found))
    notices = [*found.notices, *obstacles]
    if not _lacks_groups(model, found) and _breaks_promise(model, counts, confusion, nats):
        notices.append(
            "The errors are well above the certificate, so these rows probably come from another "
            "source than the training rows, or are coded differently."
        )
    return Evaluation(
        **vars(counts),
        **vars(figures),
        majority_errors=int((truth != training.majority).sum()),
        classes=classes,
        confusion=confusion.tolist(),
        unseen_labels=int((truth == UNSEEN).sum()),
        group=None if found.groups is None else training.promise.group,
        all_rows=Errors.of(found.truth, found.said),
        delta=training.terms.delta,
        test_bound=None if obstacles else plain_binomial(counts.rows, counts.errors, nats),
        certificate=model.file.certificate.bound,
        promise=model.file.promise(),
        notices=notices,
    )


def _two_class_figures(confusion: IntArray, model: Predictor) -> TwoClassFigures:
    (cleared, alarms), (missed, found) = confusion.tolist()
    goal = model.training.terms.goal
    cost = None if goal is None else goal.false_negative_cost
    return TwoClassFigures(
        true_positives=found,
        false_positives=alarms,
        true_negatives=cleared,
        false_negatives=missed,
        sensitivity=found / (found + missed) if found + missed else None,
        specificity=cleared / (cleared + alarms) if cleared + alarms else None,
        mean_cost=None if cost is None else (alarms + cost * missed) / int(confusion.sum()),
    )


def _lacks_groups(model: Predictor, found: Outcomes) -> bool:
    return model.training.promise.group is not None and found.groups is None


def _reasons_for_no_bound(model: Predictor, found: Outcomes) -> Iterator[str]:
    if found.is_training_table:
        yield "This is the table that the model was trained on, so it gives no bound."
    elif found.has_training_rows:
        yield (
            f"The model was trained on many of these {counted(len(found.truth), 'row')}, so its "
            "errors look too few and give no bound. Evaluate on rows that training never saw."
        )
    if _lacks_groups(model, found):
        yield (
            "The promise is about one row from each group, and this table does not give each row's "
            f"{quoted(model.training.promise.group or '')}. So these figures count all rows, "
            "cannot be compared with the certificate, and give no bound."
        )


def _breaks_promise(model: Predictor, counts: Errors, confusion: IntArray, nats: float) -> bool:
    """Whether a lower bound from these rows exceeds what was promised."""

    def exceeds(rows: int, errors: int, limit: float) -> bool:
        return 1 - plain_binomial(rows, rows - errors, nats) > limit

    goal, bound = model.training.terms.goal, model.file.goal_bound
    if goal is None or bound is None:
        certificate = model.file.certificate.bound
        return certificate is not None and exceeds(counts.rows, counts.errors, certificate)
    errors = confusion[0, 1], confusion[1, 0]
    if (cost := goal.false_negative_cost) is not None:
        scale = max(cost, 1.0)
        mean = (errors[0] + cost * errors[1]) / (scale * counts.rows)
        return scale * (1 - plain_kl(counts.rows, 1 - mean, nats)) > bound
    limits = {goal.guarded: 1 - (goal.least_rate or 0), 1 - goal.guarded: bound}
    return any(exceeds(confusion[c].sum(), errors[c], limit) for c, limit in limits.items())
