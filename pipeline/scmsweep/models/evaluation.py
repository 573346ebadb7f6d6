"""Count a model's errors on new labelled rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.wording import counted
from scmlearn.certificates.plain_bounds import plain_binomial
from scmlearn.claims.claim import Answers, Verdict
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


@dataclass(frozen=True)
class ClaimVerdict:
    kind: str
    promise: str
    verdict: Verdict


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
    claims: list[ClaimVerdict]
    notices: list[str]


def evaluate(model: Predictor, data: Source, options: ReadOptions | None = None) -> Evaluation:
    training, found = model.training, read_outcomes(model, data, options)
    answers, classes = found.answers, training.classes.names
    if not len(answers.labels):
        raise InputError("the table has no labelled rows to evaluate on.")
    if found.groups is not None:
        answers = answers.take(one_per_group(found.groups, training.config["sweep"]["seed"]))
    truth, said = answers.labels, answers.said
    confusion = np.zeros((len(classes), len(classes)), np.int64)
    np.add.at(confusion, (truth[truth != UNSEEN], said[truth != UNSEEN]), 1)
    counts, nats = Errors.of(truth, said), -math.log(training.terms.delta)
    figures = _two_class_figures(confusion, model) if len(classes) == 2 else TwoClassFigures()
    obstacles = list(_reasons_for_no_bound(model, found))
    notices = [*found.notices, *obstacles]
    claims = _verdicts(model, answers, comparable=not _lacks_groups(model, found))
    if any(each.verdict == "broken" for each in claims):
        notices.append(
            "These rows break the model's promise, so they probably come from another "
            "source than the training rows, or are coded differently."
        )
    return Evaluation(
        **vars(counts),
        **vars(figures),
        majority_errors=int((truth != training.majority).sum()),
        classes=classes,
        confusion=confusion.tolist(),
        unseen_labels=int((truth == UNSEEN).sum()),
        group=None if found.groups is None else training.wording.group,
        all_rows=Errors.of(found.answers.labels, found.answers.said),
        delta=training.terms.delta,
        test_bound=None if obstacles else plain_binomial(counts.rows, counts.errors, nats),
        certificate=model.file.certificate,
        promise=str(model.file.promise),
        claims=claims,
        notices=notices,
    )


def _verdicts(model: Predictor, answers: Answers, comparable: bool) -> list[ClaimVerdict]:
    """The claims share δ, so a model that keeps them all is seldom said to break any."""
    claims, words = model.file.claims, model.training.wording
    return [
        ClaimVerdict(
            claim.kind,
            claim.sentence(words),
            claim.verdict(answers, words.delta / len(claims)) if comparable else "undecided",
        )
        for claim in claims
    ]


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
    return model.training.wording.group is not None and found.groups is None


def _reasons_for_no_bound(model: Predictor, found: Outcomes) -> Iterator[str]:
    if found.is_training_table:
        yield "This is the table that the model was trained on, so it gives no bound."
    elif found.has_training_rows:
        rows = counted(len(found.answers.labels), "row")
        yield (
            f"The model was trained on many of these {rows}, so its "
            "errors look too few and give no bound. Evaluate on rows that training never saw."
        )
    if _lacks_groups(model, found):
        yield (
            "The promise is about one row from each group, and this table does not give each row's "
            f"{quoted(model.training.wording.group or '')}. So these figures count all rows, "
            "cannot be compared with the promise, and give no bound."
        )
